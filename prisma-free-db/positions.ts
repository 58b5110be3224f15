import { type Store, sql } from './database';

// Each event is numbered among its siblings, so that any row of a waterfall is found without counting up to it.

/** The calls, and the events that belong to none. Spelt as in the index `events_at_top`. */
const AT_TOP = '(call_seq IS NULL OR call_seq = seq)';

export function countTopRows(store: Store, traceId: string): number {
  const last = sql<{ position: number }>(
    store,
    `SELECT position FROM events INDEXED BY events_at_top WHERE trace_id = ? AND ${AT_TOP}
     ORDER BY position DESC LIMIT 1`,
  ).get(traceId);
  return last ? last.position + 1 : 0;
}

export function countFolded(store: Store, traceId: string, callSeq: number): number {
  const last = sql<{ position: number }>(
    store,
    `SELECT position FROM events INDEXED BY events_by_call WHERE trace_id = ? AND call_seq = ? AND seq > call_seq
     ORDER BY seq DESC LIMIT 1`,
  ).get(traceId, callSeq);
  return last ? last.position + 1 : 0;
}

/** Numbers a trace's next events, going on from those that are stored. */
export function positionCounter(
  store: Store,
  traceId: string,
): (event: { seq: number; callSeq: number | null }) => number {
  let top = countTopRows(store, traceId);
  const folded = new Map<number, number>();
  return ({ seq, callSeq }) => {
    if (callSeq === seq) folded.set(seq, 0);
    if (callSeq === null || callSeq === seq) return top++;
    const position = folded.get(callSeq) ?? countFolded(store, traceId, callSeq);
    folded.set(callSeq, position + 1);
    return position;
  };
}

export interface Place {
  at: number;
  callSeq: number | null;
  position: number;
}

export function placeOf(store: Store, traceId: string, seq: number): Place | undefined {
  return sql<Place>(
    store,
    'SELECT at, call_seq AS callSeq, position FROM events WHERE trace_id = ? AND seq = ?',
  ).get(traceId, seq);
}

/** The first whole number from `low` on that passes, or `high` if none below it does. */
function bisect(low: number, high: number, passes: (value: number) => boolean): number {
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The last event at or before this time, looked for after `low` and up to `high`. It is `low` if there is none. */
export function seqAtTime(store: Store, traceId: string, at: number, low: number, high: number): number {
  const timeOf = sql<number>(store, 'SELECT at FROM events WHERE trace_id = ? AND seq = ?').pluck();
  return bisect(low + 1, high + 1, (seq) => (timeOf.get(traceId, seq) ?? Infinity) > at) - 1;
}

export function topSeqs(store: Store, traceId: string, start: number, count: number): number[] {
  return sql<number>(
    store,
    `SELECT seq FROM events INDEXED BY events_at_top WHERE trace_id = ? AND ${AT_TOP} AND position >= ?
     ORDER BY position LIMIT ?`,
  )
    .pluck()
    .all(traceId, start, count);
}

export function foldedSeqs(
  store: Store,
  traceId: string,
  callSeq: number,
  start: number,
  count: number,
): number[] {
  const from = sql<{ seq: number; position: number }>(
    store,
    `SELECT seq, position FROM events INDEXED BY events_by_call WHERE trace_id = ? AND call_seq = ? AND seq >= ?
     ORDER BY seq LIMIT ?`,
  );
  const first = bisect(
    callSeq + 1 + start,
    2 ** 32,
    (seq) => (from.get(traceId, callSeq, seq, 1)?.position ?? Infinity) >= start,
  );
  return from.all(traceId, callSeq, first, count).map(({ seq }) => seq);
}
