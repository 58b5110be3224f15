import clsx from 'clsx';
import { Check, Link2, ListChecks, Minus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount, plural } from '@/lib/format';
import { stepTitle } from '@/lib/replay/report';
import type { PlanRow } from '@/lib/replay/views';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi } from '../api/hooks';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { Kbd, Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Loading, ProblemView } from '../ui/states';
import { VirtualList } from '../ui/virtual-list';
import { PlanStep } from './plan-step';
import { RunPanel } from './run-panel';
import type { PlanDraft } from './use-plan-draft';
import { useWindow } from './use-window';

/** The mark is for the mouse. The keyboard has Space, and the step's own checkbox. */
function Row({ row, onToggle }: { row: PlanRow; onToggle: () => void }): ReactNode {
  const Mark = row.skipped ? Minus : Check;
  return (
    <>
      <span
        aria-hidden
        onClick={onToggle}
        className={clsx(
          'grid size-3.5 shrink-0 place-items-center rounded-sm',
          row.skipped ? 'border border-line-strong text-faint' : 'bg-accent text-on-accent',
        )}
      >
        <Mark size={11} strokeWidth={3} />
      </span>
      <span className="min-w-5 text-right text-xs text-faint tabular-nums">{row.number}</span>
      <span
        className={clsx(
          'max-w-[60%] shrink-0 truncate font-medium',
          row.skipped && 'text-faint line-through',
        )}
      >
        {stepTitle(row)}
      </span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted">{row.preview}</span>
      {row.isEdited && <Badge tone="warn">edited</Badge>}
      {row.skipped && <Badge>skipped</Badge>}
      {row.sources.length > 0 && (
        <Badge tone="info">
          <Link2 size={11} aria-hidden />
          from {row.sources.slice(0, 3).join(', ')}
        </Badge>
      )}
    </>
  );
}

interface PlanViewProps {
  trace: TraceRow;
  draft: PlanDraft;
  onStarted: (rerunId: string) => void;
}

export function PlanView({ trace, draft, onStarted }: PlanViewProps): ReactNode {
  const { query } = draft;
  const [window, showFrom] = useWindow();
  const [chosen, setChosen] = useState<number>();
  const {
    data: plan,
    error,
    isPlaceholderData,
  } = useApi('replay.plan', { ...query, ...window }, { keepPrevious: true, gcTime: 0 });
  const whole = (
    <ButtonLink href={`/replay?trace=${trace.id}`} size="sm">
      Replay the whole trace
    </ButtonLink>
  );
  if (error)
    return (
      <ProblemView problem={error} className="m-4">
        {query.seq !== undefined && <div>{whole}</div>}
      </ProblemView>
    );
  if (!plan) return <Loading>Working out the plan…</Loading>;
  if (plan.total === 0)
    return (
      <Empty icon={ListChecks} title="This trace has no calls to rerun">
        It holds no more than the opening of a connection. Call a tool, and replay that trace.
      </Empty>
    );

  const selected = chosen ?? (query.seq === undefined ? plan.firstCall : plan.total - 1);
  const rowAt = (index: number): PlanRow | undefined => plan.rows[index - plan.start];
  const toggle = (row: PlanRow | undefined): void =>
    row && draft.setSent(row.number, row.skipped !== undefined);
  const step = rowAt(selected);
  return (
    <Split name="replay-plan" sizes={[40, 35, 25]}>
      <Pane aria-label="Plan">
        <Toolbar className="text-sm">
          <h2 className="font-medium">
            {formatCount(plan.toSend)} of {plural(plan.total, 'step')}
          </h2>
          <span className="flex-1 truncate text-xs text-faint">
            <Kbd>Space</Kbd> skips a step
          </span>
          {query.seq !== undefined && whole}
        </Toolbar>
        <VirtualList
          label="Steps"
          count={plan.total}
          rowHeight={30}
          selected={selected}
          onSelect={setChosen}
          onRange={showFrom}
          onKeyDown={(event) => {
            if (event.key !== ' ') return;
            event.preventDefault();
            toggle(step);
          }}
          className="flex-1"
          rowClassName="gap-2 px-3 text-sm"
        >
          {(index) => {
            const row = rowAt(index);
            return row && <Row row={row} onToggle={() => toggle(row)} />;
          }}
        </VirtualList>
      </Pane>
      {step ? <PlanStep key={step.number} row={step} draft={draft} /> : <Empty title="Choose a step" />}
      <RunPanel
        trace={trace}
        plan={plan}
        isCurrent={!isPlaceholderData}
        draft={draft}
        onStarted={onStarted}
      />
    </Split>
  );
}
