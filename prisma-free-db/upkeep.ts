import { type Store, sql } from './database';
import { SELECT_TRACES, type TraceRow } from './traces';

export interface TraceSelection {
  /** Part of a trace's name, its server's name or its id. */
  named?: string;
  starred?: boolean;
  failed?: boolean;
}

const SELECTED = `(instr(lower(name || ' ' || server_name || ' ' || id), lower(@named)) > 0
  AND starred >= @starred AND (NOT @failed OR error_count > 0 OR ending IN ('failed', 'cut-off')))`;

function valuesOf({ named = '', starred, failed }: TraceSelection): Record<string, string | number> {
  return { named, starred: starred ? 1 : 0, failed: failed ? 1 : 0 };
}

/** Newest first. */
export function selectTraces(
  store: Store,
  selection: TraceSelection,
  { limit = -1, offset = 0 } = {},
): TraceRow[] {
  return sql<TraceRow>(
    store,
    `${SELECT_TRACES} WHERE ${SELECTED} ORDER BY stored_at DESC, rowid DESC LIMIT @limit OFFSET @offset`,
  ).all({ ...valuesOf(selection), limit, offset });
}

export function countTraces(store: Store, selection: TraceSelection = {}): number {
  const count = sql<number>(store, `SELECT count(*) FROM traces WHERE ${SELECTED}`).pluck();
  return count.get(valuesOf(selection)) ?? 0;
}

export function labelTrace(store: Store, id: string, label: { name?: string; starred?: boolean }): void {
  sql(store, 'UPDATE traces SET name = coalesce(?, name), starred = coalesce(?, starred) WHERE id = ?').run(
    label.name ?? null,
    label.starred === undefined ? null : Number(label.starred),
    id,
  );
}

/** The database's size, and how much of that deleted traces left empty. */
export function storeSize(store: Store): { bytes: number; freeBytes: number } {
  const read = (name: string): number => store.pragma(name, { simple: true }) as number;
  const pageBytes = read('page_size');
  return { bytes: read('page_count') * pageBytes, freeBytes: read('freelist_count') * pageBytes };
}

/** Gives the empty space back to the disk. */
export function compactStore(store: Store): void {
  store.exec('VACUUM');
  store.pragma('wal_checkpoint(TRUNCATE)');
}
