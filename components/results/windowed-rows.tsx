import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Highlight } from '@/components/ui/highlight';
import { JSON_ROW_HEIGHT, JsonRowView, useFolds } from '@/components/ui/json-tree';
import { Loading, ProblemView } from '@/components/ui/states';
import { VirtualList } from '@/components/ui/virtual-list';
import { type RowWindow, WINDOW_ROWS, type WindowRequest } from '@/lib/results/windows';
import type { Payloads } from './payloads';

/** The next window is asked for this many rows before it comes into view. */
const LOOK_AHEAD = 40;

function useWindow(payloads: Payloads, request: WindowRequest, enabled = true): UseQueryResult<RowWindow> {
  return useQuery({
    queryKey: ['result-window', payloads.key, request],
    queryFn: () => payloads.window(request),
    enabled,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 10_000,
  });
}

function windowStart(row: number): number {
  return Math.max(0, Math.floor(row / WINDOW_ROWS) * WINDOW_ROWS);
}

interface WindowedRowsProps {
  payloads: Payloads;
  pointer: string;
  asTree: boolean;
  label: string;
  highlight?: string;
  reveal?: string | number;
  className?: string;
}

/** A text or a tree of any size, of which the page holds only the rows near the view. */
export function WindowedRows({
  payloads,
  pointer,
  asTree,
  label,
  highlight,
  reveal,
  className,
}: WindowedRowsProps): ReactNode {
  const { folds, toggle } = useFolds(typeof reveal === 'string' ? reveal : undefined);
  const [range, setRange] = useState({ start: 0, end: 0 });
  const layout = { pointer, folds: asTree ? folds : undefined };
  const upper = useWindow(payloads, { ...layout, start: windowStart(range.start - LOOK_AHEAD) });
  const lower = useWindow(payloads, { ...layout, start: windowStart(range.end + LOOK_AHEAD) });
  const revealing = useWindow(payloads, { ...layout, start: 0, reveal }, reveal !== undefined);

  const problem = upper.error ?? lower.error;
  if (problem) return <ProblemView problem={problem} className="m-3" />;
  if (!upper.data) return <Loading />;
  const rowIn = (window: RowWindow | undefined, index: number): RowWindow['rows'][number] | undefined =>
    window?.rows[index - window.start];
  // The row to reveal is only meaningful once the list has the length of the same layout.
  const isRevealed = reveal !== undefined && revealing.data?.count === upper.data.count;

  return (
    <VirtualList
      label={label}
      count={upper.data.count}
      rowHeight={asTree ? JSON_ROW_HEIGHT : 18}
      selected={isRevealed ? revealing.data?.revealed : undefined}
      onRange={(start, end) => setRange({ start, end })}
      wide
      className={clsx('font-mono text-xs whitespace-pre', className)}
    >
      {(index) => {
        const row = rowIn(upper.data, index) ?? rowIn(lower.data, index);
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
