import type { JsonObject } from '../json/value';
import { JobThread } from '../runtime/threads';
import type { ListingTokens } from './count';
import type { CountJobs } from './count.worker';

// Counts for the default model, off the calling thread.

const thread = new JobThread<CountJobs>('count');

/** Each tool's tokens, and their total with the preamble. */
export function countTools(tools: JsonObject[]): Promise<ListingTokens> {
  return thread.run('tools', JSON.stringify(tools));
}

/** What a model would read of a response: its result's content, or its error's message. */
export function countResultText(rawJsonRpcResponse: string): Promise<number> {
  return thread.run('response', rawJsonRpcResponse);
}
