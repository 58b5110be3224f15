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
  const isCommand = COMMANDS.some(({ name }) => name === wanted);
  const isHelp =
    ownArguments[0] === 'help' || ownArguments.some((word) => word === '--help' || word === '-h');
  program.enablePositionalOptions().helpCommand(isHelp);
  // Only a first word is a command: in `--no-open demo`, the word is the dashboard's target.
  for (const { name, summary, load } of isCommand || isHelp ? COMMANDS : []) {
    const command = program.command(name).description(summary);
    if (name === wanted) await (await load()).define(command);
  }
  if (!isCommand) (await import('./commands/dashboard')).define(program);
  if (isCommand && !NEEDS_NO_TRACES.includes(wanted ?? ''))
    program.hook('preAction', async () => (await import('@/lib/traces/spool/recover')).recoverAtStart());
  await program.parseAsync(ownArguments, { from: 'user' });
}

export async function runProgram(): Promise<void> {
  // As in `mcp-loupe list … | head`: the reader has all that it wants.
  process.stdout.on('error', () => {});
  await parseAndRun().catch(async (error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error?.name === 'SqliteError')
      reportFailure((await import('@/lib/runtime/store')).storageError(error));
    else reportFailure(error);
  });
}
