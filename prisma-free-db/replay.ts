import { type Store, sql } from './database';

/** The calls whose first request and final answer do not tell everything: batches, and those with a question. */
export function involvedCallSeqs(store: Store, traceId: string): number[] {
  return sql<{ seq: number }>(
    store,
    `SELECT DISTINCT call_seq AS seq FROM events
     WHERE trace_id = ? AND (role = 'batch' OR (role = 'request' AND direction = 'to-client'))`,
  )
    .all(traceId)
    .map(({ seq }) => seq);
}

export interface IgnoreRuleRow {
  serverName: string;
  rule: string;
}

export function listIgnoreRules(store: Store, serverName: string): string[] {
  return sql<IgnoreRuleRow>(store, 'SELECT rule FROM ignore_rules WHERE server_name = ? ORDER BY rowid')
    .all(serverName)
    .map(({ rule }) => rule);
}

export function insertIgnoreRule(store: Store, row: IgnoreRuleRow): void {
  sql(store, 'INSERT OR IGNORE INTO ignore_rules (server_name, rule) VALUES (@serverName, @rule)').run(row);
}

/** Whether there was such a rule. */
export function deleteIgnoreRule(store: Store, row: IgnoreRuleRow): boolean {
  const remove = sql(store, 'DELETE FROM ignore_rules WHERE server_name = @serverName AND rule = @rule');
  return remove.run(row).changes > 0;
}

export function insertRerunLog(store: Store, traceId: string, log: string): void {
  sql(store, 'INSERT INTO rerun_logs (trace_id, log) VALUES (?, ?)').run(traceId, log);
}

export function getRerunLog(store: Store, traceId: string): string | undefined {
  return sql<{ log: string }>(store, 'SELECT log FROM rerun_logs WHERE trace_id = ?').get(traceId)?.log;
}

/** The ids of a trace's reruns, newest first. */
export function listReruns(store: Store, parentId: string): string[] {
  return sql<{ id: string }>(
    store,
    `SELECT id FROM traces JOIN rerun_logs ON trace_id = id WHERE parent_id = ? ORDER BY stored_at DESC LIMIT 20`,
  )
    .all(parentId)
    .map(({ id }) => id);
}
