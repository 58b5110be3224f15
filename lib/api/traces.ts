import * as z from 'zod';
import { firstFailureIn, lastFailureBefore } from '@/prisma-free-db/inspection';
import { seqAtTime } from '@/prisma-free-db/positions';
import { getTrace } from '@/prisma-free-db/traces';
import { countTraces, selectTraces, storeSize } from '@/prisma-free-db/upkeep';
import { sumOf } from '../cost/pricing';
import { JobThread } from '../runtime/threads';
import { copiesOfCall } from '../traces/copies';
import type { SearchJobs } from '../traces/filter/trace-search.worker';
import { prunableTraces, relabelTrace, requireTrace } from '../traces/library';
import { readMoment } from '../traces/playback/moment';
import type { AnalysisJobs } from '../traces/trace-analysis.worker';
import type { UpkeepJobs } from '../traces/trace-upkeep.worker';
import { readDetails, readPayload } from '../traces/waterfall/details';
import { readOverview } from '../traces/waterfall/overview';
import { type RowQuery, SORT_KEYS } from '../traces/waterfall/row';
import { allRows, Waterfall } from '../traces/waterfall/window';
import { callKey, noInput, procedure } from './procedure';

const MAX_ROWS = 500;
const UPKEEP_LIMITS = { timeoutMs: 3_600_000 };

// Apart, so that a search never waits for a check. Reads that cost the same on any trace need no thread.
const searching = new JobThread<SearchJobs>('trace-search');
const analysing = new JobThread<AnalysisJobs>('trace-analysis');
const upkeep = new JobThread<UpkeepJobs>('trace-upkeep');

const traceKey = z.object({ traceId: z.string() });
const traceIds = z.object({ traceIds: z.array(z.string()) });
const rowCount = z.int().min(0).max(MAX_ROWS);
const seqs = z.array(z.int()).max(MAX_ROWS);
const rowQuery = traceKey.extend({
  filter: z.string().optional(),
  sort: z.enum(SORT_KEYS).optional(),
  open: z.array(z.int()).max(1000).optional(),
});

function needsSearch({ filter, sort }: RowQuery): boolean {
  return Boolean(filter?.trim() || sort);
}

export const procedures = {
  list: procedure(
    z.object({
      named: z.string().optional(),
      starred: z.boolean().optional(),
      failed: z.boolean().optional(),
      start: z.int().min(0).default(0),
      count: rowCount.default(100),
    }),
    ({ start, count, ...selection }, { store }) => ({
      start,
      traces: selectTraces(store, selection, { offset: start, limit: count }).map(
        ({ config: _config, meta: _meta, ...trace }) => trace,
      ),
      total: countTraces(store, selection),
      stored: countTraces(store),
      size: storeSize(store),
    }),
  ),

  /** Null until a new connection's first events are stored. */
  totals: procedure(traceKey, ({ traceId }, { store }) => getTrace(store, traceId) ?? null),

  overview: procedure(traceKey, ({ traceId }, { store }) => readOverview(store, traceId)),

  /** A negative `start` counts from the end. Ask again while `progress` is under 1. */
  rows: procedure(rowQuery.extend({ start: z.int(), count: rowCount }), (input, { store }) => {
    const { traceId, open, start, count } = input;
    if (needsSearch(input)) return searching.run('window', input);
    return new Waterfall(store, traceId, allRows(store, traceId), open).window(start, count);
  }),

  /** The index of an event's row, or -1. */
  locate: procedure(rowQuery.extend({ seq: z.int() }), (input, { store }) => {
    const { traceId, open, seq } = input;
    if (needsSearch(input)) return searching.run('locate', input);
    return new Waterfall(store, traceId, allRows(store, traceId), open).locate(seq);
  }),

  /** Which of these rows the filter would let through. */
  matching: procedure(rowQuery.extend({ seqs }), (input) => searching.run('matching', input)),

  /** The last event by this many milliseconds from the start. */
  seqAt: procedure(traceKey.extend({ offset: z.number() }), ({ traceId, offset }, { store }) => {
    const { startedAt, eventCount } = requireTrace(store, traceId);
    return Math.max(1, seqAtTime(store, traceId, startedAt + offset, 0, eventCount));
  }),

  /** The failed call after or before this event. It wraps around. */
  nextFailure: procedure(
    callKey.extend({ backwards: z.boolean() }),
    ({ traceId, seq, backwards }, { store }) => {
      const end = Number.MAX_SAFE_INTEGER;
      return backwards
        ? (lastFailureBefore(store, traceId, seq) ?? lastFailureBefore(store, traceId, end))
        : (firstFailureIn(store, traceId, seq + 1, end) ?? firstFailureIn(store, traceId, 0, end));
    },
  ),

  details: procedure(callKey, ({ traceId, seq }, { store }) => readDetails(store, traceId, seq)),

  payload: procedure(callKey.extend({ part: z.int().min(0) }), ({ traceId, seq, part }, { store }) =>
    readPayload(store, traceId, seq, part),
  ),

  copies: procedure(callKey, ({ traceId, seq }, { store }) => copiesOfCall(store, traceId, seq)),

  notes: procedure(traceKey.extend({ seqs }), (input) => analysing.run('notes', input)),
  check: procedure(traceKey, ({ traceId }) => analysing.run('check', traceId)),
  summary: procedure(traceKey, ({ traceId }) => analysing.run('summary', traceId)),

  moment: procedure(
    traceKey.extend({ when: z.union([z.object({ seq: z.int() }), z.object({ offset: z.number() })]) }),
    ({ traceId, when }, { store }) => readMoment(store, traceId, when),
  ),
  toolsAt: procedure(callKey, (input) => analysing.run('tools', input)),

  /** Starts the search's thread, so that the first key typed does not wait for it. */
  prepareSearch: procedure(noInput, () => searching.run('prepare', undefined)),
  search: procedure(z.object({ filter: z.string(), askedAt: z.number() }), (input) =>
    searching.run('searchAll', input),
  ),

  label: procedure(
    traceKey.extend({ name: z.string().optional(), starred: z.boolean().optional() }),
    ({ traceId, ...label }, { store, announce }) => {
      relabelTrace(store, traceId, label);
      announce('traces');
    },
  ),

  remove: procedure(traceIds, async (input, { announce }) => {
    await upkeep.run('remove', input.traceIds, UPKEEP_LIMITS);
    announce('traces');
  }),

  prunable: procedure(z.object({ olderThanMs: z.number().min(0).optional() }), (rules, { store }) => {
    const traces = prunableTraces(store, rules);
    return { traceIds: traces.map(({ id }) => id), bytes: sumOf(traces, ({ bytes }) => bytes) };
  }),

  /** Deletes just the traces that the user was shown, then gives the space back to the disk. */
  prune: procedure(traceIds, async (input, { announce }) => {
    const pruned = await upkeep.run('prune', input.traceIds, UPKEEP_LIMITS);
    announce('traces');
    return pruned;
  }),
};
