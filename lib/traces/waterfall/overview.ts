import { type CallRow, listCalls } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { callsUpTo, firstFailureIn, getEventHead } from '@/prisma-free-db/inspection';
import { countTopRows, seqAtTime } from '@/prisma-free-db/positions';
import type { TraceRow } from '@/prisma-free-db/traces';
import { isFailure } from '../call-status';
import { requireTrace } from '../library';
import { describeEvent } from './describe';

const STRIP_BUCKETS = 128;
/** With more calls than this, the strip shows only how busy each moment was. */
const MAX_SPANS = 300;
const LAST_STEPS = 50;

interface StripBucket {
  events: number;
  hasFailure: boolean;
}

interface StripSpan {
  seq: number;
  from: number;
  to: number;
  failed: boolean;
  /** It is about a tool, a prompt or a resource, and not the protocol's own business. */
  isWork: boolean;
}

export interface TraceOverview {
  trace: TraceRow;
  rowCount: number;
  /** The row to open on. */
  focus?: number;
  buckets: StripBucket[];
  spans: StripSpan[];
}

/** The last event of each bucket. Halving lets every search narrow the next ones. */
function bucketEnds(store: Store, { id, startedAt, lastEventAt, eventCount }: TraceRow): number[] {
  const between = (first: number, last: number, low: number, high: number): number[] => {
    if (last - first === 1) return [high];
    const middle = (first + last) / 2;
    const seq = seqAtTime(
      store,
      id,
      startedAt + ((lastEventAt - startedAt) * middle) / STRIP_BUCKETS,
      low,
      high,
    );
    return [...between(first, middle, low, seq), ...between(middle, last, seq, high)];
  };
  return between(0, STRIP_BUCKETS, 0, eventCount);
}

function bucketsOf(store: Store, trace: TraceRow): StripBucket[] {
  return bucketEnds(store, trace).map((end, index, ends) => {
    const before = ends[index - 1] ?? 0;
    const mayHaveFailed = trace.errorCount > 0 && end > before;
    return {
      events: end - before,
      hasFailure: mayHaveFailed && firstFailureIn(store, trace.id, before + 1, end) !== undefined,
    };
  });
}

function spanOf(call: CallRow, trace: TraceRow): StripSpan {
  return {
    seq: call.seq,
    from: call.startedAt,
    to: call.endedAt ?? trace.lastEventAt,
    failed: isFailure(call),
    isWork: call.name !== null,
  };
}

/** The first failure. Without one, the last step that did something for the user. */
function focusOf(store: Store, { id, eventCount }: TraceRow): number | undefined {
  const failure = firstFailureIn(store, id, 1, eventCount);
  if (failure !== undefined) return failure;
  for (let seq = eventCount; seq > eventCount - LAST_STEPS && seq > 0; seq--) {
    const event = getEventHead(store, id, seq);
    if (event && event.kind !== 'message' && describeEvent(event).severity === 'error') return seq;
  }
  const latest = callsUpTo(store, id, eventCount, LAST_STEPS);
  const step = latest.find(({ name }) => name !== null) ?? latest.find(({ method }) => method !== 'ping');
  return step?.seq ?? (eventCount || undefined);
}

export function readOverview(store: Store, traceId: string): TraceOverview {
  const trace = requireTrace(store, traceId);
  const calls = trace.callCount > MAX_SPANS ? [] : listCalls(store, traceId, { limit: MAX_SPANS });
  return {
    trace,
    rowCount: countTopRows(store, traceId),
    focus: focusOf(store, trace),
    buckets: bucketsOf(store, trace),
    spans: calls.map((call) => spanOf(call, trace)),
  };
}
