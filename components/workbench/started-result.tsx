import type { ReactNode } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { CallResult } from '../results/call-result';
import { Empty } from '../ui/states';

export function StartedResult({ started }: { started: StartedCall }): ReactNode {
  if (started.stored) return <CallResult {...started} />;
  return <Empty title="Sent">It is no request, so no answer will come. The trace shows what follows.</Empty>;
}
