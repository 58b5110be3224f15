import { inTransaction, type Store, sql } from './database';

export type TraceSource =
  'dashboard' | 'cli' | 'recorder' | 'replay' | 'script' | 'gateway' | 'import' | 'transcript';

/** `cut-off`: the writer died, so the last events may be missing. */
export type TraceEnding = 'closed' | 'failed' | 'cut-off';

export interface NewTraceRow {
  id: string;
  name: string;
  source: TraceSource;
  serverName: string;
  serverId: string | null;
  /** A masked `ServerConfig`, as JSON. */
  config: string | null;
  /** The trace that this one reran. */
  parentId: string | null;
  /** JSON that belongs to the trace's source. */
  meta: string | null;
  startedAt: number;
  writerPid: number | null;
}

export interface TraceTotals {
  lastEventAt: number;
  protocolVersion: string | null;
  eventCount: number;
  callCount: number;
  errorCount: number;
  bytes: number;
}

export interface TraceRow extends NewTraceRow, TraceTotals {
  storedAt: number;
  starred: 0 | 1;
  /** Null while it is being written. */
  ending: TraceEnding | null;
}

export const SELECT_TRACES = `
  SELECT id, name, source, server_name AS serverName, server_id AS serverId, config, parent_id AS parentId, meta,
    started_at AS startedAt, stored_at AS storedAt, writer_pid AS writerPid, starred, ending,
    last_event_at AS lastEventAt, protocol_version AS protocolVersion, event_count AS eventCount,
    call_count AS callCount, error_count AS errorCount, bytes
  FROM traces`;

export function insertTrace(store: Store, trace: NewTraceRow): void {
  sql(
    store,
    `INSERT INTO traces (id, name, source, server_name, server_id, config, parent_id, meta, started_at, stored_at,
       writer_pid, last_event_at)
     VALUES (@id, @name, @source, @serverName, @serverId, @config, @parentId, @meta, @startedAt, @storedAt,
       @writerPid, @startedAt)`,
  ).run({ ...trace, storedAt: Date.now() });
}

/** Returns whether there is such a trace. */
export function updateTotals(store: Store, id: string, totals: TraceTotals): boolean {
  const { changes } = sql(
    store,
    `UPDATE traces SET last_event_at = @lastEventAt, protocol_version = @protocolVersion, event_count = @eventCount,
       call_count = @callCount, error_count = @errorCount, bytes = @bytes
     WHERE id = @id`,
  ).run({ ...totals, id });
  return changes > 0;
}

/** Also gives up on the calls that were still waiting. */
export function endTrace(store: Store, id: string, ending: TraceEnding): void {
  sql(store, 'UPDATE traces SET ending = ?, writer_pid = NULL WHERE id = ?').run(ending, id);
  sql(
    store,
    `UPDATE calls SET status = 'unknown' WHERE trace_id = ? AND status IN ('pending', 'input-required')`,
  ).run(id);
}

export function getTrace(store: Store, id: string): TraceRow | undefined {
  return sql<TraceRow>(store, `${SELECT_TRACES} WHERE id = ?`).get(id);
}

/** Newest first. */
export function listTraces(store: Store, { limit = 100, offset = 0 } = {}): TraceRow[] {
  return sql<TraceRow>(store, `${SELECT_TRACES} ORDER BY stored_at DESC LIMIT ? OFFSET ?`).all(limit, offset);
}

/** The newest trace that is neither a rerun nor a bare version probe. */
export function lastTrace(store: Store): TraceRow | undefined {
  return sql<TraceRow>(
    store,
    `${SELECT_TRACES} WHERE source <> 'replay'
       AND (call_count = 0 OR EXISTS (SELECT 1 FROM calls WHERE trace_id = id AND method <> 'server/discover')
         OR ending = 'failed')
     ORDER BY stored_at DESC LIMIT 1`,
  ).get();
}

export function tracesBeingWritten(store: Store): TraceRow[] {
  return sql<TraceRow>(store, `${SELECT_TRACES} WHERE ending IS NULL`).all();
}

export function deleteTrace(store: Store, id: string): void {
  inTransaction(store, () => {
    sql(store, 'DELETE FROM events WHERE trace_id = ?').run(id);
    sql(store, 'DELETE FROM calls WHERE trace_id = ?').run(id);
    sql(store, 'DELETE FROM traces WHERE id = ?').run(id);
  });
}

export function setTraceMeta(store: Store, id: string, meta: string): void {
  sql(store, 'UPDATE traces SET meta = ? WHERE id = ?').run(meta, id);
}
