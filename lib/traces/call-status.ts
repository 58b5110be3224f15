import type { CallStatus } from '@/prisma-free-db/calls';

export const STATUS_LABELS: Record<CallStatus, string> = {
  pending: 'Running',
  'input-required': 'Needs input',
  ok: 'OK',
  'tool-error': 'Tool error',
  error: 'Protocol error',
  failed: 'Failed',
  cancelled: 'Cancelled',
  timeout: 'Timed out',
  unknown: 'No answer',
};

export function isOpen(status: CallStatus): boolean {
  return status === 'pending' || status === 'input-required';
}

/** Whether a user would call this a failure. A legacy server is right to refuse the probe, and a listen has no answer. */
export function isFailure({ status, method }: { status: CallStatus; method: string }): boolean {
  if (method === 'server/discover' || (method === 'subscriptions/listen' && status === 'unknown'))
    return false;
  return status !== 'ok' && status !== 'cancelled' && !isOpen(status);
}
