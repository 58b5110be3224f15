import { useQuery } from '@tanstack/react-query';
import type { RowQuery } from '@/lib/traces/waterfall/row';
import { apiQuery } from '../../api/hooks';
import type { Rows } from './use-rows';

/** The row of the selected event, or -1. Only the server knows it when that row is far from those in view. */
export function useSelectedIndex(
  query: RowQuery,
  seq: number | undefined,
  { window, isStale }: Rows,
): number {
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
