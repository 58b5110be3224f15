import { type Store, sql } from './database';
import type { Direction } from './events';

/**
 * `tool-error` is a result with `isError`, and `error` a JSON-RPC error. `failed` was not delivered or was
 * refused below JSON-RPC. `timeout` and `unknown` were sent and not answered, so they may have had an effect.
 */
export type CallStatus =
  | 'pending'
  | 'input-required'
  | 'ok'
  | 'tool-error'
  | 'error'
  | 'failed'
  | 'cancelled'
  | 'timeout'
  | 'unknown';

export interface CallRow {
  /** The `seq` of its first request. */
  seq: number;
  direction: Direction;
  method: string;
  /** The tool, prompt or resource. */
  name: string | null;
  status: CallStatus;
  /** Why it did not end well, in a line. */
  summary: string | null;
  startedAt: number;
  endedAt: number | null;
  requestBytes: number;
  /** The event that holds its final answer. */
  responseSeq: number | null;
  responseBytes: number | null;
  rounds: number;
  taskId: string | null;
}

export const CALL_COLUMNS = `calls.seq, calls.direction, calls.method, calls.name, status, summary, calls.started_at AS startedAt,
  ended_at AS endedAt, request_bytes AS requestBytes, response_seq AS responseSeq, response_bytes AS responseBytes,
  rounds, task_id AS taskId`;

export function saveCalls(store: Store, traceId: string, calls: CallRow[]): void {
  const save = sql(
    store,
    `INSERT OR REPLACE INTO calls (trace_id, seq, direction, method, name, status, summary, started_at, ended_at,
       request_bytes, response_seq, response_bytes, rounds, task_id)
     VALUES (?, @seq, @direction, @method, @name, @status, @summary, @startedAt, @endedAt,
       @requestBytes, @responseSeq, @responseBytes, @rounds, @taskId)`,
  );
  for (const call of calls) save.run(traceId, call);
}

export function getCall(store: Store, traceId: string, seq: number): CallRow | undefined {
  return sql<CallRow>(store, `SELECT ${CALL_COLUMNS} FROM calls WHERE trace_id = ? AND seq = ?`).get(
    traceId,
    seq,
  );
}

export function listCalls(store: Store, traceId: string, { after = 0, limit = 1000 } = {}): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls WHERE trace_id = ? AND seq > ? ORDER BY seq LIMIT ?`,
  ).all(traceId, after, limit);
}

export function* iterateCalls(store: Store, traceId: string): Generator<CallRow> {
  for (
    let page = listCalls(store, traceId);
    page.length > 0;
    page = listCalls(store, traceId, { after: page.at(-1)?.seq })
  )
    yield* page;
}
