import { Command, CommanderError } from 'commander';
import { version } from '@/package.json';
import { ownArguments } from './arguments';
import { COMMANDS } from './commands';
import { reportFailure } from './terminal/failure';

const NEEDS_NO_TRACES = ['record', 'demo', 'mock'];

async function parseAndRun(): Promise<void> {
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
  if (wanted && COMMANDS.some(({ name }) => name === wanted) && !NEEDS_NO_TRACES.includes(wanted))
    program.hook('preAction', async () => (await import('@/lib/traces/spool/recover')).recoverAtStart());
  await program.parseAsync(ownArguments, { from: 'user' });
}

export async function runProgram(): Promise<void> {
  // As in `mcp-loupe list … | head`: the reader has all that it wants.
  process.stdout.on('error', () => {});
  await parseAndRun().catch(async (error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error?.name === 'SqliteError') reportFailure((await import('@/lib/runtime/store')).storageError(error));
    else reportFailure(error);
  });
}
