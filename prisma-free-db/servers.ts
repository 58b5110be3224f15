import { type Store, sql } from './database';

export interface ServerRow {
  name: string;
  /** A masked `ServerConfig`, as JSON. */
  config: string;
}

export function listServers(store: Store): ServerRow[] {
  return sql<ServerRow>(store, 'SELECT name, config FROM servers ORDER BY created_at, rowid').all();
}

export function insertServer(store: Store, server: ServerRow): void {
  sql(store, 'INSERT INTO servers (name, config, created_at) VALUES (@name, @config, ?)').run(
    Date.now(),
    server,
  );
}

export function updateServer(store: Store, oldName: string, server: ServerRow): void {
  sql(store, 'UPDATE servers SET name = @name, config = @config WHERE name = ?').run(oldName, server);
}

export function deleteServer(store: Store, name: string): void {
  sql(store, 'DELETE FROM servers WHERE name = ?').run(name);
}

export function hasApproval(store: Store, fingerprint: string): boolean {
  return sql(store, 'SELECT 1 FROM approvals WHERE fingerprint = ?').get(fingerprint) !== undefined;
}

export function insertApproval(store: Store, fingerprint: string): void {
  sql(store, 'INSERT OR IGNORE INTO approvals (fingerprint, approved_at) VALUES (?, ?)').run(
    fingerprint,
    Date.now(),
  );
}
