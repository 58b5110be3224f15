#!/usr/bin/env node
import { LoupeError, messageOf } from '@/lib/errors';
import { remark } from './terminal/output';

/** A host waits for `record [--name NAME] -- COMMAND…` at each start, so it skips the parser and all else. */
async function run(words: string[]): Promise<void> {
  const name = words[1] === '--name' ? words[2] : undefined;
  const dashes = name === undefined ? 1 : 3;
  if (words[0] === 'record' && words.indexOf('--') === dashes)
    return (await import('./record-stdio')).recordCommand(words.slice(dashes + 1), name);
  return (await import('./program')).runProgram();
}

/** 1 when the server said no, and 2 when there is no answer. */
function report(error: unknown): number {
  remark(`error: ${messageOf(error)}`, 'red');
  if (process.env.MCP_LOUPE_DEBUG) console.error(error);
  if (!(error instanceof LoupeError)) return 2;
  if (error.hint) remark(error.hint);
  return error.code === 'rpc' ? 1 : 2;
}

// As in `mcp-loupe list … | head`: the reader has all that it wants.
process.stdout.on('error', () => {});

await run(process.argv.slice(2)).catch((error) => {
  process.exitCode = report(error);
});
