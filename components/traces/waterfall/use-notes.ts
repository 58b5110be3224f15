import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { CheckReport } from '@/lib/traces/checks/rules';
import type { RowNote } from '@/lib/traces/trace-analysis.worker';
import { apiQuery } from '../../api/hooks';

/** Tokens and broken rules come after the rows, so that neither holds them up. They wait for a first `report`. */
export function useNotes(
  traceId: string,
  seqs: number[],
  report: CheckReport | undefined,
): Map<number, RowNote> {
  const input = report && seqs.length > 0 ? { traceId, seqs } : undefined;
  const query = apiQuery('traces.notes', input, { topics: ['traces'], keepPrevious: true, gcTime: 2000 });
  const { data } = useQuery({ ...query, queryKey: [...query.queryKey, report?.counts] });
  return useMemo(() => new Map(data?.map((note) => [note.seq, note])), [data]);
}
