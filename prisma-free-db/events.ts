import { type Store, sql } from './database';
import { positionCounter } from './positions';

export type EventKind =
  'message' | 'stdout' | 'stderr' | 'http-request' | 'http-response' | 'http-body' | 'exit' | 'note';
export type Direction = 'to-server' | 'to-client';
export type MessageRole = 'request' | 'notification' | 'result' | 'error' | 'batch' | 'invalid';

export interface EventRow {
  /** Counts from 1, with no gaps. */
  seq: number;
  at: number;
  kind: EventKind;
  direction: Direction | null;
  role: MessageRole | null;
  /** For a response, its request's method. */
  method: string | null;
  /** The call that this event folds under. A call's first request has its own `seq` here. */
  callSeq: number | null;
  bytes: number;
  /** A JSON list of the credentials that were masked in it. */
  masked: string | null;
  /** JSON. */
  detail: string | null;
  rawBase64: string | null;
  raw: string | null;
}

const INDEX_COLUMNS = 'seq, at, kind, direction, role, method, call_seq AS callSeq, bytes, masked, detail';
const SELECT_EVENTS = `SELECT ${INDEX_COLUMNS}, raw_base64 AS rawBase64, raw FROM events`;

/** Running a statement costs about as much as storing a row, so a flood goes in many rows at a time. */
const ROWS_AT_ONCE = 50;

function insertSql(rowCount: number): string {
  return `INSERT INTO events (trace_id, seq, at, kind, direction, role, method, call_seq, position, bytes, masked,
    detail, raw_base64, raw) VALUES ${Array(rowCount).fill('(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)').join()}`;
}

const INSERT_ONE = insertSql(1);
const INSERT_MANY = insertSql(ROWS_AT_ONCE);

export function insertEvents(store: Store, traceId: string, rows: EventRow[]): void {
  const nextPosition = positionCounter(store, traceId);
  for (let start = 0; start < rows.length;) {
    const count = rows.length - start >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
    const values: unknown[] = [];
    for (const row of rows.slice(start, start + count)) {
      values.push(traceId, row.seq, row.at, row.kind, row.direction, row.role, row.method, row.callSeq);
      values.push(nextPosition(row), row.bytes, row.masked, row.detail, row.rawBase64, row.raw);
    }
    sql(store, count === 1 ? INSERT_ONE : INSERT_MANY).run(...values);
    start += count;
  }
}

export function getEvent(store: Store, traceId: string, seq: number): EventRow | undefined {
  return sql<EventRow>(store, `${SELECT_EVENTS} WHERE trace_id = ? AND seq = ?`).get(traceId, seq);
}

type Payload = Pick<EventRow, 'raw' | 'rawBase64'>;

/** Each column costs time, which counts where every call of a trace is read. */
export function getPayload(store: Store, traceId: string, seq: number): Payload | undefined {
  const select = 'SELECT raw, raw_base64 AS rawBase64 FROM events WHERE trace_id = ? AND seq = ?';
  return sql<Payload>(store, select).get(traceId, seq);
}

export function isMasked(store: Store, traceId: string, seq: number): boolean {
  const select = sql(store, 'SELECT 1 FROM events WHERE trace_id = ? AND seq = ? AND masked IS NOT NULL');
  return select.get(traceId, seq) !== undefined;
}

const PAGE_ROWS = 1000;
const PAGE_BYTES = 8_000_000;

/** Reads a page at a time, so that memory stays flat and the store is free between two rows. */
function* inPages(readAfter: (seq: number) => Iterable<EventRow>, after: number): Generator<EventRow> {
  for (let position = after; ;) {
    const page = [];
    let bytes = 0;
    let isFull = false;
    for (const row of readAfter(position)) {
      page.push(row);
      position = row.seq;
      bytes += row.bytes;
      isFull = page.length === PAGE_ROWS || bytes > PAGE_BYTES;
      if (isFull) break;
    }
    yield* page;
    if (!isFull) return;
  }
}

export function iterateEvents(store: Store, traceId: string, after = 0): Generator<EventRow> {
  const select = sql<EventRow>(store, `${SELECT_EVENTS} WHERE trace_id = ? AND seq > ? ORDER BY seq`);
  return inPages((seq) => select.iterate(traceId, seq), after);
}

export function iterateCallEvents(store: Store, traceId: string, callSeq: number): Generator<EventRow> {
  const select = sql<EventRow>(
    store,
    `${SELECT_EVENTS} WHERE trace_id = ? AND call_seq = ? AND seq > ? ORDER BY seq`,
  );
  return inPages((seq) => select.iterate(traceId, callSeq, seq), 0);
}

/** The last lines that a server wrote outside the protocol, oldest first. */
export function lastOutput(store: Store, traceId: string, limit = 30): string[] {
  const rows = sql<{ line: string }>(
    store,
    `SELECT substr(coalesce(raw, '(not UTF-8)'), 1, 2000) AS line FROM events
     WHERE trace_id = @traceId AND kind IN ('stderr', 'stdout')
       AND seq > (SELECT event_count FROM traces WHERE id = @traceId) - 5000
     ORDER BY seq DESC LIMIT @limit`,
  ).all({ traceId, limit });
  return rows.map(({ line }) => line).reverse();
}
