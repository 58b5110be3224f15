import { type Store, sql } from './database';
import { SELECT_TRACES, type TraceRow } from './traces';

export interface ScriptRow {
  name: string;
  source: string;
  /** A JSON list. */
  serverIds: string;
  savedAt: number;
}

export function listScripts(store: Store): Array<Pick<ScriptRow, 'name' | 'savedAt'>> {
  return sql<ScriptRow>(
    store,
    'SELECT name, saved_at AS savedAt FROM scripts ORDER BY name COLLATE NOCASE',
  ).all();
}

export function getScript(store: Store, name: string): ScriptRow | undefined {
  return sql<ScriptRow>(
    store,
    'SELECT name, source, server_ids AS serverIds, saved_at AS savedAt FROM scripts WHERE name = ?',
  ).get(name);
}

export function saveScript(store: Store, script: ScriptRow): void {
  sql(
    store,
    `INSERT OR REPLACE INTO scripts (name, source, server_ids, saved_at)
     VALUES (@name, @source, @serverIds, @savedAt)`,
  ).run(script);
}

export function deleteScript(store: Store, name: string): void {
  sql(store, 'DELETE FROM scripts WHERE name = ?').run(name);
}

/** The text of a run's script or report. */
export function scriptNote(store: Store, traceId: string, part: 'source' | 'report'): string | undefined {
  return sql<{ raw: string }>(
    store,
    `SELECT raw FROM events WHERE trace_id = ? AND kind = 'note' AND detail ->> 'script' = ?
     ORDER BY seq ${part === 'source' ? 'ASC' : 'DESC'} LIMIT 1`,
  ).get(traceId, part)?.raw;
}

/** The traces of the latest runs. */
export function listRunTraces(store: Store, limit: number): TraceRow[] {
  return sql<TraceRow>(
    store,
    `${SELECT_TRACES} WHERE source = 'script' AND meta ->> 'servesScripts' IS NULL
       AND EXISTS (SELECT 1 FROM events WHERE trace_id = traces.id AND detail ->> 'script' = 'source')
     ORDER BY stored_at DESC LIMIT ?`,
  ).all(limit);
}
