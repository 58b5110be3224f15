#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { LoupeError, messageOf } from '@/lib/errors';
import { version } from '@/package.json';
import { ownArguments } from './arguments';
import { COMMANDS } from './commands';
import { remark } from './terminal/output';

async function run(): Promise<void> {
  const program = new Command('mcp-loupe')
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the options.');
  const wanted = ownArguments[0] === 'help' ? ownArguments[1] : ownArguments[0];
  program.enablePositionalOptions().helpCommand(true);
  for (const { name, summary, load } of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name === wanted) await (await load()).define(command);
  }
  if (!COMMANDS.some(({ name }) => name === wanted)) (await import('./commands/dashboard')).define(program);
  await program.parseAsync(ownArguments, { from: 'user' });
}

/** 1 when the server said no, and 2 when there is no answer. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  remark(`error: ${messageOf(error)}`, 'red');
  if (process.env.MCP_LOUPE_DEBUG) console.error(error);
  if (!(error instanceof LoupeError)) return 2;
  if (error.hint) remark(error.hint);
  return error.code === 'rpc' ? 1 : 2;
}

// As in `mcp-loupe list … | head`: the reader has all that it wants.
process.stdout.on('error', () => {});

await run().catch((error) => {
  process.exitCode = report(error);
});
