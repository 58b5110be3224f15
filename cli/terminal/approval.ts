import { LoupeError } from '@/lib/errors';
import { approvalNeededFor, approve } from '@/lib/servers/approvals';
import type { ServerConfig } from '@/lib/servers/config';
import type { Store } from '@/prisma-free-db/database';
import { canAsk, confirm } from './ask';
import { remark } from './output';

/** For a server from a discovered config or an imported trace. Only a person can approve; no option does. */
export async function ensureApproved(
  store: Store,
  name: string,
  config: ServerConfig,
  hint = 'Approve it on a terminal or in the dashboard, or give its URL or its command (after --) yourself.',
): Promise<void> {
  const request = approvalNeededFor(store, config);
  if (!request) return;
  remark(`${name} has not been approved, or has changed since:`, 'bold');
  for (const [label, value] of request.facts)
    remark(`  ${label.padEnd(16)}${value.replaceAll('\n', `\n${' '.repeat(18)}`)}`, 'yellow');
  if (!canAsk() || !(await confirm('Connect to it?')))
    throw new LoupeError('consent', `${name} was not approved, so it was not started.`, hint);
  approve(store, config, request.fingerprint);
}
