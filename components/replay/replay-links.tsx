import { GitCompareArrows, RotateCw, Theater } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TraceRow } from '@/prisma-free-db/traces';
import { ButtonLink } from '../ui/button';

function replayPath(params: Record<string, string>): string {
  return `/replay?${new URLSearchParams(params)}`;
}

/** The ways from a trace to the Replay screen. A rerun is compared with what it reran. */
export function ReplayLinks({ trace: { id, parentId, source } }: { trace: TraceRow }): ReactNode {
  const compared =
    source === 'replay' && parentId ? { trace: parentId, against: id } : { trace: id, against: '' };
  return (
    <>
      <ButtonLink href={replayPath({ trace: id })} size="sm" icon={RotateCw}>
        Replay
      </ButtonLink>
      <ButtonLink href={replayPath({ ...compared, view: 'compare' })} size="sm" icon={GitCompareArrows}>
        Compare
      </ButtonLink>
      <ButtonLink href={replayPath({ trace: id, view: 'mock' })} size="sm" icon={Theater}>
        Mock
      </ButtonLink>
    </>
  );
}
