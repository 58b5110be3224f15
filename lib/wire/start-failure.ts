import { existsSync } from 'node:fs';
import { LoupeError, messageOf, systemCodeOf } from '../errors';
import type { StdioConfig } from '../servers/config';

export function startFailure(
  { command, cwd }: Pick<StdioConfig, 'command' | 'cwd'>,
  error: unknown,
): LoupeError {
  const fail = (cause: string, hint: string): LoupeError =>
    new LoupeError('connection', `Cannot start ${command}: ${cause}.`, hint);
  if (cwd && !existsSync(cwd)) return fail(`its folder ${cwd} does not exist`, 'Correct the working folder.');
  if (systemCodeOf(error) === 'ENOENT')
    return fail('the command was not found', 'Check its spelling, install it, or give its full path.');
  if (systemCodeOf(error) === 'EACCES')
    return fail(
      'it is not executable',
      'Start it through its interpreter, as in `node server.js`, or make it executable.',
    );
  return fail(messageOf(error), 'Check the command and its arguments.');
}
