import { CALL_COLUMNS, type CallRow } from './calls';
import { type Store, sql } from './database';
import type { TraceSource } from './traces';

export interface ToolRunRow extends CallRow {
  traceId: string;
  source: TraceSource;
}

/** The newest calls of one tool on the server of a name, whoever made them. */
export function listToolRuns(store: Store, serverName: string, tool: string, limit: number): ToolRunRow[] {
  return sql<ToolRunRow>(
    store,
    `SELECT ${CALL_COLUMNS}, trace_id AS traceId, source
     FROM calls INDEXED BY calls_by_tool JOIN traces ON traces.id = trace_id
     WHERE method = 'tools/call' AND calls.name = ? AND server_name = ?
     ORDER BY calls.started_at DESC LIMIT ?`,
  ).all(tool, serverName, limit);
}

/** A trace's answered `tools/list` pages: those before `seq` first, nearest first. */
export function listingsNear(store: Store, traceId: string, seq: number, limit: number): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls INDEXED BY calls_that_list_tools
     WHERE trace_id = @traceId AND method = 'tools/list' AND status = 'ok'
     ORDER BY seq > @seq, abs(seq - @seq) LIMIT @limit`,
  ).all({ traceId, seq, limit });
}
