import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ApiInput, ApiOutput } from '@/lib/api';
import type { LoupeError } from '@/lib/errors';
import { apiQuery } from '../api/hooks';

export const NEXT_SLICE_MS = 10;

type SlicedName = 'traces.rows' | 'traces.matching' | 'traces.check' | 'traces.summary';

/** Work that the server does a slice at a time: it is asked for again until it is whole, and as the trace grows. */
export function useSliced<Name extends SlicedName>(
  name: Name,
  input: ApiInput<Name> | undefined,
): UseQueryResult<ApiOutput<Name>, LoupeError> {
  return useQuery({
    ...apiQuery(name, input, { topics: ['traces'], keepPrevious: true, gcTime: 2000 }),
    refetchInterval: ({ state }) => {
      const { progress = 1 } = (state.data ?? {}) as { progress?: number };
      return progress < 1 && !state.error ? NEXT_SLICE_MS : false;
    },
  });
}
