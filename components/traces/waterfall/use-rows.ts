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
  /** The window is that of the filter before. */
  isStale: boolean;
  inView: WaterfallRow[];
  at: (index: number) => WaterfallRow | undefined;
  onRange: (start: number, end: number) => void;
}

/** The rows in view and a margin around them. Nothing else of the trace is in the page. */
export function useRows(query: RowQuery, follows: boolean): Rows {
  const [range, setRange] = useState({ start: 0, end: 0, isAtEnd: follows });
  const count = Math.min(MAX_ROWS, (Math.ceil(Math.max(range.end - range.start, STEP) / STEP) + 3) * STEP);
  // In a flood the end has moved on by the time that an answer comes, so it is asked for as "the end".
  const start = follows && range.isAtEnd ? -count : Math.max(0, (Math.floor(range.start / STEP) - 1) * STEP);
  const { data: window, error, isPlaceholderData } = useSliced('traces.rows', { ...query, start, count });
  const first = window?.start ?? 0;
  return {
    window,
    error,
    isStale: isPlaceholderData,
    inView: window?.rows.slice(Math.max(0, range.start - first), Math.max(0, range.end - first)) ?? [],
    at: (index) => window?.rows[index - first],
    onRange: (from, to) =>
      setRange({ start: from, end: to, isAtEnd: to === from || to >= (window?.total ?? 0) }),
  };
}
