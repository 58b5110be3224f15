import { CALL_COLUMNS, type CallRow } from './calls';
import { type Store, sql } from './database';
import type { EventRow } from './events';

// The reads behind the waterfall, the time strip and playback. None of them grows with the trace.

/** What `isFailure` says of a call. Its first term is spelt as in the index `calls_not_ok`. */
export const CALL_FAILED = `(calls.status <> 'ok' AND calls.status NOT IN ('pending', 'input-required', 'cancelled')
  AND calls.method <> 'server/discover' AND NOT (calls.method = 'subscriptions/listen' AND calls.status = 'unknown'))`;

/** Spelt as in the index `calls_that_last`. */
const LASTING_EVENTS = 500;
const LASTS = `(response_seq IS NULL OR response_seq - seq > ${LASTING_EVENTS})`;

const HEAD_BYTES = 16_384;
const SKIPPED_BYTES = 1_000_000;

/** A large payload is cut short, and a very large one is left out, since SQLite reads a value whole. */
const SELECT_HEADS = `
  SELECT seq, at, kind, direction, role, method, call_seq AS callSeq, bytes, masked, detail,
    iif(bytes > ${SKIPPED_BYTES}, NULL, substr(raw_base64, 1, 400)) AS rawBase64,
    CASE WHEN bytes <= ${HEAD_BYTES} THEN raw WHEN bytes <= ${SKIPPED_BYTES} THEN substr(raw, 1, 400) END AS raw
  FROM events`;

export function getEventHead(store: Store, traceId: string, seq: number): EventRow | undefined {
  return sql<EventRow>(store, `${SELECT_HEADS} WHERE trace_id = ? AND seq = ?`).get(traceId, seq);
}

/** The HTTP heads and bodies among the events of a stretch. */
export function listHttpEvents(store: Store, traceId: string, from: number, to: number): EventRow[] {
  return sql<EventRow>(
    store,
    `${SELECT_HEADS} WHERE trace_id = ? AND seq BETWEEN ? AND ? AND kind IN ('http-request', 'http-response')
     ORDER BY seq`,
  ).all(traceId, from, to);
}

export function firstFailureIn(store: Store, traceId: string, from: number, to: number): number | undefined {
  return sql<number>(
    store,
    `SELECT seq FROM calls INDEXED BY calls_not_ok WHERE trace_id = ? AND seq BETWEEN ? AND ? AND ${CALL_FAILED}
     ORDER BY seq LIMIT 1`,
  )
    .pluck()
    .get(traceId, from, to);
}

export function lastFailureBefore(store: Store, traceId: string, seq: number): number | undefined {
  return sql<number>(
    store,
    `SELECT seq FROM calls INDEXED BY calls_not_ok WHERE trace_id = ? AND seq < ? AND ${CALL_FAILED}
     ORDER BY seq DESC LIMIT 1`,
  )
    .pluck()
    .get(traceId, seq);
}

/** Newest first. */
export function callsUpTo(store: Store, traceId: string, seq: number, limit: number): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls WHERE trace_id = ? AND seq <= ? ORDER BY seq DESC LIMIT ?`,
  ).all(traceId, seq, limit);
}

/** The calls that had begun and not ended just after this event, oldest first. */
export function callsRunningAt(
  store: Store,
  traceId: string,
  { seq, at }: { seq: number; at: number },
  limit: number,
): CallRow[] {
  const running = `trace_id = @traceId AND seq <= @seq
    AND iif(response_seq IS NULL, ended_at IS NULL OR ended_at > @at, response_seq > @seq)`;
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls INDEXED BY calls_that_last WHERE ${running} AND ${LASTS}
     UNION SELECT ${CALL_COLUMNS} FROM calls WHERE ${running} AND seq >= @seq - ${LASTING_EVENTS}
     ORDER BY 1 LIMIT @limit`,
  ).all({ traceId, seq, at, limit });
}

/** The calls of a stretch that have no final answer, and so may still change. */
export function unansweredCalls(store: Store, traceId: string, from: number, to: number): number[] {
  return sql<number>(
    store,
    `SELECT seq FROM calls INDEXED BY calls_that_last
     WHERE trace_id = ? AND seq BETWEEN ? AND ? AND ${LASTS} AND response_seq IS NULL`,
  )
    .pluck()
    .all(traceId, from, to);
}

/** Newest first. */
export function tasksUpTo(store: Store, traceId: string, seq: number, limit: number): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls INDEXED BY calls_with_tasks
     WHERE trace_id = ? AND seq <= ? AND task_id IS NOT NULL ORDER BY seq DESC LIMIT ?`,
  ).all(traceId, seq, limit);
}

/** The last page of tools that had arrived by this event. */
export function lastToolPage(store: Store, traceId: string, seq: number): CallRow | undefined {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls INDEXED BY calls_that_list_tools
     WHERE trace_id = @traceId AND seq < @seq AND method = 'tools/list' AND status = 'ok' AND response_seq <= @seq
     ORDER BY seq DESC LIMIT 1`,
  ).get({ traceId, seq });
}

const LOOK_BACK_EVENTS = 2000;

/** A call's latest messages up to an event, newest first, without its logs. */
export function latestMessagesOfCall(
  store: Store,
  traceId: string,
  callSeq: number,
  upTo: number,
): Array<Pick<EventRow, 'seq' | 'role' | 'method' | 'direction'>> {
  return sql<EventRow>(
    store,
    `SELECT seq, role, method, direction FROM (
       SELECT seq, role, method, direction FROM events INDEXED BY events_by_call
       WHERE trace_id = ? AND call_seq = ? AND seq <= ? ORDER BY seq DESC LIMIT ${LOOK_BACK_EVENTS})
     WHERE method <> 'notifications/message' ORDER BY seq DESC`,
  ).all(traceId, callSeq, upTo);
}
