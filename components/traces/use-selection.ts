import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { LoupeError } from '@/lib/errors';
import type { RowDetails } from '@/lib/traces/waterfall/details';
import type { TraceOverview } from '@/lib/traces/waterfall/overview';
import { useApi } from '../api/hooks';
import { useUrlState } from '../ui/use-url-state';

export interface Selection {
  seq?: number;
  select: (seq: number) => void;
  details: UseQueryResult<RowDetails, LoupeError>;
  /** The calls that are unfolded. */
  open: number[];
  setOpen: (open: number[]) => void;
}

export function useSelection({ trace, focus }: TraceOverview, isFiltered: boolean): Selection {
  const [inUrl, setInUrl] = useUrlState('seq');
  // A live trace's focus moves on, and must not take the details away from under the user.
  const [firstFocus, setFirstFocus] = useState(focus);
  if (firstFocus === undefined && focus !== undefined) setFirstFocus(focus);
  const seq = /^\d{1,15}$/.test(inUrl) ? Number(inUrl) : firstFocus;
  const input = seq === undefined ? undefined : { traceId: trace.id, seq };
  const details = useApi('traces.details', input, { topics: ['traces'], keepPrevious: true, gcTime: 2000 });

  // Selecting a folded event unfolds its call, once. Under a filter it has a row of its own.
  const [open, setOpen] = useState<number[]>([]);
  const [revealed, setRevealed] = useState<number>();
  const row = details.data?.row;
  if (row && row.seq !== revealed && !isFiltered) {
    setRevealed(row.seq);
    if (row.parent && !open.includes(row.parent.seq)) setOpen([...open, row.parent.seq]);
  }
  return { seq, select: (chosen) => setInUrl(String(chosen)), details, open, setOpen };
}
