import type { JsonObject } from '../json/value';
import { JobThread } from '../runtime/threads';
import type { ListingTokens } from './count';
import type { CountJobs } from './count.worker';
import { withinDepth } from './definition';
import type { ModelId } from './models';
import type { PriceJobs } from './price.worker';
import type { Pricing, PricingOptions, ServerListing } from './pricing';

// Counts off the calling thread, for the default model unless told otherwise.

const thread = new JobThread<CountJobs>('count');
const priceThread = new JobThread<PriceJobs>('price');

/** Each tool's tokens, and their total with the preamble. */
export function countTools(tools: JsonObject[]): Promise<ListingTokens> {
  return thread.run('tools', JSON.stringify(tools.map(withinDepth)));
}

/** The tokens of each text. */
export function countTexts(texts: string[], model: ModelId): Promise<number[]> {
  return thread.run('texts', { texts, model });
}

/** What a model would read of a response: its result's content, or its error's message. */
export function countResultText(rawJsonRpcResponse: string): Promise<number> {
  return thread.run('response', rawJsonRpcResponse);
}

/** `priceServers`: what these servers cost together under one host. */
export function priceOffThread(servers: ServerListing[], options: PricingOptions = {}): Promise<Pricing> {
  const shallow = servers.map((server) => ({ ...server, tools: server.tools.map(withinDepth) }));
  return priceThread.run('price', { serversJson: JSON.stringify(shallow), options });
}
