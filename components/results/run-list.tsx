import { ChevronDown, ChevronRight, CornerUpLeft, Diff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { ProblemView } from '@/components/ui/states';
import { VirtualList } from '@/components/ui/virtual-list';
import { formatDateTime } from '@/lib/format';
import type { ToolRun } from '@/lib/results/runs';
import type { CallRef } from '@/lib/results/stored-answers';
import { StatusBadge } from './call-status';

interface RunListProps {
  runs: ToolRun[];
  problem: Error | null;
  shown: CallRef | undefined;
  onShow: (run: CallRef) => void;
  onRefill: (run: CallRef) => void;
  onCompare: (run: CallRef) => void;
}

export function isSameCall(a: CallRef, b: CallRef | undefined): boolean {
  return a.traceId === b?.traceId && a.seq === b.seq;
}

/** The time of day for a run of today, and the date for an older one. */
function when(epochMs: number): string {
  const [day = '', time = ''] = formatDateTime(epochMs).split(' ');
  return formatDateTime(Date.now()).startsWith(day) ? time : day;
}

/** A tool's earlier runs, newest first, from the dashboard, the command line and recorded hosts alike. */
export function RunList({ runs, problem, shown, onShow, onRefill, onCompare }: RunListProps): ReactNode {
  const [isOpen, setOpen] = useState(true);
  if (problem) return <ProblemView problem={problem} className="m-3" />;
  if (runs.length === 0) return null;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const selected = runs.findIndex((run) => isSameCall(run, shown));
  const canCompare = runs[selected]?.responseSeq !== null && shown !== undefined;
  return (
    <section aria-label="History" className="flex shrink-0 flex-col border-t bg-surface">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="caption flex h-7 cursor-pointer items-center gap-1 px-2"
      >
        <Chevron size={13} aria-hidden />
        History <span className="font-normal tabular-nums">{runs.length}</span>
      </button>
      {isOpen && (
        <VirtualList
          label="Earlier calls"
          count={runs.length}
          rowHeight={28}
          selected={selected}
          className="max-h-24.5"
          rowClassName="pr-1.5 text-xs"
        >
          {(index) => {
            const run = runs[index];
            if (!run) return null;
            const call = { traceId: run.traceId, seq: run.seq };
            return (
              <>
                <button
                  type="button"
                  aria-current={index === selected}
                  title={run.quote}
                  onClick={() => onShow(call)}
                  className="flex h-full min-w-0 flex-1 cursor-pointer items-center gap-2 pl-3 text-left"
                >
                  <span className="sr-only">Show the call of</span>
                  <span className="text-muted tabular-nums">{when(run.startedAt)}</span>
                  <StatusBadge status={run.status} />
                  <code className="min-w-0 flex-1 truncate text-muted">{run.quote}</code>
                  {run.source !== 'dashboard' && <span className="text-muted">{run.source}</span>}
                </button>
                <IconButton icon={CornerUpLeft} label="Refill the form" onClick={() => onRefill(call)} />
                <IconButton
                  icon={Diff}
                  label="Compare with the result shown"
                  disabled={!canCompare || index === selected || run.responseSeq === null}
                  onClick={() => onCompare(call)}
                />
              </>
            );
          }}
        </VirtualList>
      )}
    </section>
  );
}
