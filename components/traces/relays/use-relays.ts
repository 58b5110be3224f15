import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { LoupeError } from '@/lib/errors';
import { describeTokens, MAX_CALLS, type Relay, type RelayReport } from '@/lib/relays/report';
import type { RowLink } from '@/lib/traces/waterfall/row';
import type { TraceRow } from '@/prisma-free-db/traces';
import { apiQuery } from '../../api/hooks';
import { useSettled } from '../../ui/use-settled';

/** The first rows are on screen by then. */
const HEAD_START_MS = 300;

export interface Relays {
  report: UseQueryResult<RelayReport, LoupeError>;
  links: RowLink[];
}

/** A relay to or from another trace has only one end here, so it is a label with no line. */
function linkOf(relay: Relay, traceId: string): RowLink {
  const { from, to, differs } = relay;
  const [starts, ends] = [from.traceId === traceId, to.traceId === traceId];
  const other = starts ? !ends && `To ${to.server}` : `From ${from.server}`;
  return {
    from: starts ? from.seq : to.seq,
    to: ends ? to.seq : from.seq,
    label: [differs && 'Differs', other, describeTokens(relay)].filter(Boolean).join(' · '),
    tone: differs ? 'warn' : 'accent',
  };
}

/** Never holds up a trace's opening: it waits for the rows, and a very long trace is read only when `isAskedFor`. */
export function useRelays({ id: traceId, callCount }: TraceRow, isAskedFor: boolean): Relays {
  const hasOpened = useSettled(true, HEAD_START_MS) === true;
  const isWanted = isAskedFor || (hasOpened && callCount > 0 && callCount <= MAX_CALLS);
  // The key stays the same while it is not wanted, so that what was found stays drawn.
  const report = useQuery({
    ...apiQuery('relays.find', { traceId }, { topics: ['traces'] }),
    enabled: isWanted,
  });
  const relays = report.data?.relays;
  const links = useMemo(() => relays?.map((relay) => linkOf(relay, traceId)) ?? [], [relays, traceId]);
  return { report, links };
}
