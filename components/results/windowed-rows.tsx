import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { Highlight } from '@/components/ui/highlight';
import { JSON_ROW_HEIGHT, JsonRowView, useFolds } from '@/components/ui/json-tree';
import { Loading, ProblemView } from '@/components/ui/states';
import { VirtualList } from '@/components/ui/virtual-list';
import type { CallRef } from '@/lib/results/stored-answers';
import { type RowWindow, WINDOW_ROWS } from '@/lib/results/windows';

/** The next window is asked for this many rows before it comes into view. */
const LOOK_AHEAD = 40;

const CACHING = { keepPrevious: true, gcTime: 10_000 };

function windowStart(row: number): number {
  return Math.max(0, Math.floor(row / WINDOW_ROWS) * WINDOW_ROWS);
}

interface WindowedRowsProps {
  call: CallRef;
  pointer: string;
  asTree: boolean;
  firstWindow?: RowWindow;
  label: string;
  highlight?: string;
  reveal?: string | number;
  className?: string;
}

/** A text or a tree of any size, of which the page holds only the rows near the view. */
export function WindowedRows({
  call,
  pointer,
  asTree,
  firstWindow,
  label,
  highlight,
  reveal,
  className,
}: WindowedRowsProps): ReactNode {
  const { folds, toggle } = useFolds(typeof reveal === 'string' ? reveal : undefined);
  const [range, setRange] = useState({ start: 0, end: 0 });
  const layout = { ...call, pointer, folds: asTree ? folds : undefined };
  const upper = useApi(
    'results.window',
    { ...layout, start: windowStart(range.start - LOOK_AHEAD) },
    CACHING,
  );
  const lower = useApi('results.window', { ...layout, start: windowStart(range.end + LOOK_AHEAD) }, CACHING);
  const revealing = useApi(
    'results.window',
    reveal === undefined ? undefined : { ...layout, start: 0, reveal },
    CACHING,
  );

  const problem = upper.error ?? lower.error;
  if (problem) return <ProblemView problem={problem} className="m-3" />;
  const top = upper.data ?? firstWindow;
  if (!top) return <Loading />;
  const rowIn = (window: RowWindow | undefined, index: number): RowWindow['rows'][number] | undefined =>
    window?.rows[index - window.start];
  // The row to reveal is only meaningful once the list has the length of the same layout.
  const isRevealed = reveal !== undefined && revealing.data?.count === top.count;

  return (
    <VirtualList
      label={label}
      count={top.count}
      rowHeight={asTree ? JSON_ROW_HEIGHT : 18}
      selected={isRevealed ? revealing.data?.revealed : undefined}
      onRange={(start, end) => setRange({ start, end })}
      wide
      className={clsx('font-mono text-xs whitespace-pre', className)}
    >
      {(index) => {
        const row = rowIn(top, index) ?? rowIn(lower.data, index);
        if (row === undefined) return <span className="h-2 w-64 rounded-sm bg-hover" />;
        if (typeof row !== 'string') return <JsonRowView row={row} highlight={highlight} onToggle={toggle} />;
        return (
          <span>
            <Highlight text={row} term={highlight} />
          </span>
        );
      }}
    </VirtualList>
  );
}
