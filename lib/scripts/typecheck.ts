import { withinDepth } from '../cost/definition';
import { LoupeError } from '../errors';
import { formatBytes } from '../format';
import { isJsonObject } from '../json/value';
import { JobThread } from '../runtime/threads';
import type { ToolListing } from './bindings/catalog';
import { MAX_SCRIPT_BYTES } from './limits';
import type { ScriptDiagnostic } from './report';
import type { TypecheckJobs } from './typecheck.worker';

const TIME_LIMIT_MS = 30_000;
const thread = new JobThread<TypecheckJobs>('typecheck');

function serialise(listings: ToolListing[]): string {
  return JSON.stringify(
    listings.map(({ name, tools }) => ({ name, tools: tools.filter(isJsonObject).map(withinDepth) })),
  );
}

export function refuseLongScript(source: string): void {
  if (Buffer.byteLength(source) <= MAX_SCRIPT_BYTES) return;
  throw new LoupeError(
    'limit',
    `The script is over the limit of ${formatBytes(MAX_SCRIPT_BYTES)}.`,
    'Fetch large data with a tool, and keep it out of the script.',
  );
}

/** Turns a `#!` line into a comment of the same length. */
export function withoutShebang(source: string): string {
  return source.replace(/^#!/, '//');
}

/** The `.d.ts` text of a script's globals. */
export function declarationsFor(listings: ToolListing[]): Promise<string> {
  return thread.run('declare', serialise(listings), { timeoutMs: TIME_LIMIT_MS });
}

/** Checks a script off this thread. Without `listings`, only its syntax is checked. */
export async function checkScript(
  source: string,
  listings: ToolListing[] | undefined,
  signal?: AbortSignal,
): Promise<ScriptDiagnostic[]> {
  refuseLongScript(source);
  const input = { source: withoutShebang(source), listingsJson: listings && serialise(listings) };
  return thread.run('check', input, { timeoutMs: TIME_LIMIT_MS, signal });
}

/** Loads the compiler while something else is awaited, such as a connection. */
export function prepareTypecheck(): void {
  checkScript('', []).catch(() => {});
}
