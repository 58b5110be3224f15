import { type Store, sql } from './database';

export interface ToolKey {
  serverId: string;
  tool: string;
}

export interface SavedCallRow {
  name: string;
  /** JSON. */
  argumentsJson: string;
}

export function listSavedCalls(store: Store, { serverId, tool }: ToolKey): SavedCallRow[] {
  return sql<SavedCallRow>(
    store,
    `SELECT name, arguments AS argumentsJson FROM saved_calls
     WHERE server_id = ? AND tool = ? ORDER BY name COLLATE NOCASE`,
  ).all(serverId, tool);
}

export function putSavedCall(store: Store, { serverId, tool }: ToolKey, call: SavedCallRow): void {
  sql(store, 'INSERT OR REPLACE INTO saved_calls (server_id, tool, name, arguments) VALUES (?, ?, ?, ?)').run(
    serverId,
    tool,
    call.name,
    call.argumentsJson,
  );
}

export function deleteSavedCall(store: Store, { serverId, tool }: ToolKey, name: string): void {
  sql(store, 'DELETE FROM saved_calls WHERE server_id = ? AND tool = ? AND name = ?').run(
    serverId,
    tool,
    name,
  );
}

/** Saved calls follow a server that is renamed. */
export function moveSavedCalls(store: Store, fromServerId: string, toServerId: string): void {
  sql(store, 'UPDATE OR IGNORE saved_calls SET server_id = ? WHERE server_id = ?').run(
    toServerId,
    fromServerId,
  );
}
