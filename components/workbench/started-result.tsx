import type { ReactNode } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { isOpen } from '@/lib/traces/call-status';
import { CallProgress } from '../activity/call-progress';
import { useApi } from '../api/hooks';
import { JsonTree } from '../ui/json-tree';
import { Empty } from '../ui/states';

export function StartedResult({ started: { traceId, seq, stored } }: { started: StartedCall }): ReactNode {
  const latest =
    useApi('calls.get', stored && isOpen(stored.call.status) ? { traceId, seq } : undefined, {
      topics: ['traces'],
    }).data ?? stored;
  if (!latest)
    return (
      <Empty title="Sent">It is no request, so no answer will come. The trace shows what follows.</Empty>
    );
  if (isOpen(latest.call.status)) return <CallProgress traceId={traceId} seq={seq} />;
  return <JsonTree label="Result" value={latest.answer ?? latest.call.summary} className="flex-1 p-3" />;
}
