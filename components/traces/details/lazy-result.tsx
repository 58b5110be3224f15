import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../../ui/states';

const CallResult = lazy(async () => ({ default: (await import('../../results/call-result')).CallResult }));

export function LazyResult({ traceId, seq }: { traceId: string; seq: number }): ReactNode {
  return (
    <div className="min-h-0 flex-1">
      <Suspense fallback={<Loading />}>
        <CallResult traceId={traceId} seq={seq} isInTrace />
      </Suspense>
    </div>
  );
}
