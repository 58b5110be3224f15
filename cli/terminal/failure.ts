import { LoupeError, messageOf } from '@/lib/errors';
import { remark } from './output';

/** Sets the exit code: 1 when the server said no, and 2 when there is no answer. */
export function reportFailure(error: unknown): void {
  remark(`error: ${messageOf(error)}`, 'red');
  if (process.env.MCP_LOUPE_DEBUG) console.error(error);
  const known = error instanceof LoupeError ? error : undefined;
  if (known?.hint) remark(known.hint);
  process.exitCode = known?.code === 'rpc' ? 1 : 2;
}
