import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import type { RowQuery } from '@/lib/traces/waterfall/row';
import { apiQuery } from '../../api/hooks';
import type { Rows } from './use-rows';

/** The row of the selected event, or -1. Only the server knows it when that row is far from those in view. */
function useIndexOf(query: RowQuery, seq: number | undefined, { window, isStale }: Rows): number {
  const isSearch = Boolean(query.filter || query.sort);
  const canAsk = seq !== undefined && !isStale && (window !== undefined || !isSearch);
  const locate = apiQuery('traces.locate', canAsk ? { ...query, seq } : undefined, { gcTime: 0 });
  // A search that has read further may have put rows before it.
  const reach = isSearch ? [window?.matches, window?.progress] : [];
  const located = useQuery({
    ...locate,
    queryKey: [...locate.queryKey, reach],
    placeholderData: (index, earlier) =>
      JSON.stringify(earlier?.queryKey[1]) === JSON.stringify(locate.queryKey[1]) ? index : undefined,
  }).data;
  const nearby = window?.rows.findIndex((row) => row.seq === seq) ?? -1;
  return window && nearby >= 0 ? window.start + nearby : (located ?? -1);
}

/** The selected row, and a way to select another by its place, even one that is not loaded yet. */
export function useRowSelection(
  query: RowQuery,
  rows: Rows,
  selected: number | undefined,
  onSelect: (seq: number) => void,
): [index: number, select: (index: number) => void] {
  const index = useIndexOf(query, selected, rows);
  // It is scrolled to at once, and reported when its row has come.
  const [awaited, setAwaited] = useState<{ index: number; list: string; instead?: number }>();
  const isAwaiting = awaited?.list === rows.list && awaited.instead === selected;
  if (awaited && !isAwaiting) setAwaited(undefined);
  const arrived = isAwaiting ? rows.at(awaited.index)?.seq : undefined;
  const report = useEffectEvent(onSelect);
  useEffect(() => {
    if (arrived !== undefined) report(arrived);
  }, [arrived]);

  const select = (chosen: number): void => {
    const row = rows.at(chosen);
    setAwaited(row ? undefined : { index: chosen, list: rows.list, instead: selected });
    if (row) onSelect(row.seq);
  };
  return [isAwaiting ? awaited.index : index, select];
}
