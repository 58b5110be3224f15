'use client';

import { ChevronLeft, RotateCw } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi } from '../api/hooks';
import { tracePath } from '../traces/paths';
import { ButtonLink } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { CompareView } from './compare-view';
import { MockView } from './mock-view';
import { PlanView } from './plan-view';
import { usePlanDraft } from './use-plan-draft';

const VIEWS = [
  { id: 'plan', label: 'Plan' },
  { id: 'compare', label: 'Compare' },
  { id: 'mock', label: 'Mock' },
] as const;

function Replay({ trace, seq }: { trace: TraceRow; seq?: number }): ReactNode {
  const [view, setView] = useUrlState<(typeof VIEWS)[number]['id']>('view', 'plan');
  const [against, setAgainst] = useUrlState('against');
  const draft = usePlanDraft(trace.id, seq);
  const showRerun = (rerunId: string): void => {
    setAgainst(rerunId);
    setView('compare');
  };
  return (
    <Pane>
      <Toolbar className="gap-3 pl-1.5">
        <ButtonLink href={tracePath(trace.id, { seq })} variant="ghost" size="sm" icon={ChevronLeft}>
          Trace
        </ButtonLink>
        <h1 className="max-w-96 truncate font-semibold">{trace.name}</h1>
        <span className="mr-3 text-xs text-faint">
          {[trace.protocolVersion, trace.id].filter(Boolean).join(' · ')}
        </span>
        <Tabs label="Uses of the trace" tabs={VIEWS} value={view} onChange={setView} />
      </Toolbar>
      {view === 'plan' && <PlanView trace={trace} draft={draft} onStarted={showRerun} />}
      {view === 'compare' && (
        <CompareView trace={trace} against={against} onChoose={setAgainst} onPlan={() => setView('plan')} />
      )}
      {view === 'mock' && <MockView trace={trace} />}
    </Pane>
  );
}

export function ReplayScreen(): ReactNode {
  const params = useSearchParams();
  const traceId = params.get('trace');
  const seq = Number(params.get('seq')) || undefined;
  const { data: trace, error } = useApi('traces.totals', traceId ? { traceId } : undefined);
  if (error) return <ProblemView problem={error} className="m-4" />;
  if (trace) return <Replay key={`${trace.id} ${seq}`} trace={trace} seq={seq} />;
  if (traceId && trace === undefined) return <Loading />;
  return (
    <Empty
      icon={RotateCw}
      title={traceId ? `There is no trace ${traceId}` : 'No trace is chosen'}
      action={<ButtonLink href="/traces">Choose a trace</ButtonLink>}
    >
      Any trace can be rerun against a server, compared with another, or served as a mock.
    </Empty>
  );
}
