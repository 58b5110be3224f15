import {
  keepPreviousData,
  skipToken,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import type { ApiInput, ApiName, ApiOutput } from '@/lib/api';
import type { Topic } from '@/lib/api/procedure';
import type { LoupeError } from '@/lib/errors';
import { callApi } from './client';

interface ApiOptions {
  /** It is fetched again when one of these changes, and never otherwise. */
  topics?: Topic[];
  /** Shows the last input's data while the new input's loads. */
  keepPrevious?: boolean;
  /** How long its data is kept once nothing shows it. */
  gcTime?: number;
}

export function apiQuery<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name> | undefined,
  { topics = [], keepPrevious, gcTime }: ApiOptions = {},
): UseQueryOptions<ApiOutput<Name>, LoupeError> {
  return {
    queryKey: [name, input],
    queryFn: input === undefined ? skipToken : ({ signal }) => callApi(name, input, signal),
    meta: { topics },
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...(gcTime !== undefined && { gcTime }),
  } as UseQueryOptions<ApiOutput<Name>, LoupeError>;
}

/** Reads from the API. It waits while `input` is undefined. */
export function useApi<Name extends ApiName>(
  name: Name,
  input: ApiInput<Name> | undefined,
  options?: ApiOptions,
): UseQueryResult<ApiOutput<Name>, LoupeError> {
  return useQuery(apiQuery(name, input, options));
}

/** Acts through the API: `mutate(input)`, with `isPending`, `error` and `data`. */
export function useApiAction<Name extends ApiName>(
  name: Name,
  onSuccess?: (output: ApiOutput<Name>) => void,
): UseMutationResult<ApiOutput<Name>, LoupeError, ApiInput<Name>> {
  return useMutation({ mutationFn: (input) => callApi(name, input), onSuccess });
}
