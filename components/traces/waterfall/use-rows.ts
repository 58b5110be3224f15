import { useState } from 'react';
import type { LoupeError } from '@/lib/errors';
import type { RowQuery, RowWindow, WaterfallRow } from '@/lib/traces/waterfall/row';
import { useSliced } from '../use-sliced';

/** Windows begin at multiples of this, so that scrolling by a few rows asks for nothing. */
const STEP = 32;
const MAX_ROWS = 480;

export interface Rows {
  window?: RowWindow;
  error: LoupeError | null;
  /** Names the filter and the order of `window`. */
  list: string;
  /** The window is still that of the filter or order before. */
  isStale: boolean;
  inView: WaterfallRow[];
  at: (index: number) => WaterfallRow | undefined;
  onRange: (start: number, end: number) => void;
}

/** The rows in view and a margin around them. Nothing else of the trace is in the page. */
export function useRows(query: RowQuery, follows: boolean): Rows {
  const wanted = `${query.sort} ${query.filter}`;
  const [range, setRange] = useState({ list: wanted, start: 0, end: 0, isAtEnd: true });
  const count = Math.min(MAX_ROWS, (Math.ceil(Math.max(range.end - range.start, STEP) / STEP) + 3) * STEP);
  const { start: top, isAtEnd } = range.list === wanted ? range : { start: 0, isAtEnd: true };
  // In a flood the end has moved on by the time that an answer comes, so it is asked for as "the end".
  const start = follows && isAtEnd ? -count : Math.max(0, (Math.floor(top / STEP) - 1) * STEP);
  const { data: window, error, isPlaceholderData } = useSliced('traces.rows', { ...query, start, count });
  const [list, setList] = useState(wanted);
  if (window && !isPlaceholderData && list !== wanted) setList(wanted);

  const first = window?.start ?? 0;
  return {
    window,
    error,
    list,
    isStale: list !== wanted,
    inView: window?.rows.slice(Math.max(0, range.start - first), Math.max(0, range.end - first)) ?? [],
    at: (index) => window?.rows[index - first],
    onRange: (from, to) =>
      setRange({ list, start: from, end: to, isAtEnd: to === from || to >= (window?.total ?? 0) }),
  };
}
