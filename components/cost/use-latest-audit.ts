import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { CostView, Scenario } from '@/lib/cost/stored/workspace';
import type { LoupeError } from '@/lib/errors';
import { fetchBytes } from '../api/client';

/**
 * Audits a scenario that may change at every keystroke. One audit runs at a time, and the next is
 * of whatever the scenario has become, so a large listing never builds up a queue.
 */
export function useLatestAudit(wanted: Scenario): {
  query: UseQueryResult<CostView, LoupeError>;
  scenario: Scenario;
  isStale: boolean;
} {
  const [scenario, setScenario] = useState(wanted);
  const query = useQuery<CostView, LoupeError>({
    queryKey: ['cost.audit', scenario],
    queryFn: async ({ signal }) => (await fetchBytes('cost.audit', scenario, signal)).json(),
    meta: { topics: ['cost'] },
    placeholderData: keepPreviousData,
    // Comparing thousands of rows with the last ones takes longer than drawing the few in view.
    structuralSharing: false,
    gcTime: 0,
  });
  const isBehind = JSON.stringify(wanted) !== JSON.stringify(scenario);
  if (isBehind && !query.isFetching) setScenario(wanted);
  return { query, scenario, isStale: isBehind || query.isPlaceholderData };
}
