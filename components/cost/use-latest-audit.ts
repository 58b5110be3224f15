import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { CostView, Scenario } from '@/lib/cost/stored/workspace';
import type { LoupeError } from '@/lib/errors';
import { useApi } from '../api/hooks';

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
  const query = useApi('cost.audit', scenario, { topics: ['cost'], keepPrevious: true, gcTime: 0 });
  const isBehind = JSON.stringify(wanted) !== JSON.stringify(scenario);
  if (isBehind && !query.isFetching) setScenario(wanted);
  return { query, scenario, isStale: isBehind || query.isPlaceholderData };
}
