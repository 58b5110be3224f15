import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

export type Store = Database.Database;

// The build copies this folder beside the bundle.
const MIGRATIONS = join(import.meta.dirname, 'migrations');

export class NewerStoreError extends Error {}

let migrationFiles: string[] | undefined;

function migrations(): string[] {
  return (migrationFiles ??= readdirSync(MIGRATIONS).sort());
}

function versionOf(store: Store): number {
  return store.pragma('user_version', { simple: true }) as number;
}

/** A newer Loupe can migrate the store at any time, even under a connection that is open. */
export function refuseNewerStore(store: Store): void {
  if (versionOf(store) > migrations().length)
    throw new NewerStoreError('it was written by a newer version of Loupe');
}

function migrate(store: Store): void {
  const files = migrations();
  const version = (): number => versionOf(store);
  refuseNewerStore(store);
  if (version() === files.length) return;
  inTransaction(store, () => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const file of files.slice(version())) store.exec(readFileSync(join(MIGRATIONS, file), 'utf8'));
    store.pragma(`user_version = ${files.length}`);
  });
}

export function openDatabase(path: string, { lockWaitMs = 10_000 } = {}): Store {
  const isNew = !existsSync(path);
  const store = new Database(path, { timeout: lockWaitMs });
  try {
    // SQLite gives its side files the same mode.
    if (isNew && !store.memory) chmodSync(path, 0o600);
    if (store.pragma('journal_mode', { simple: true }) !== 'wal') store.pragma('journal_mode = WAL');
    store.pragma('synchronous = NORMAL');
    migrate(store);
    return store;
  } catch (error) {
    store.close();
    throw error;
  }
}

/** Takes the write lock first, so that it waits for other writers and never fails halfway for a lock. */
export function inTransaction<Result>(store: Store, work: () => Result): Result {
  return store.transaction(work).immediate();
}

const statements = new WeakMap<Store, Map<string, Database.Statement>>();

/** The prepared statement for this SQL, compiled once a connection. */
export function sql<Row = unknown>(store: Store, text: string): Database.Statement<unknown[], Row> {
  const cache = statements.get(store) ?? new Map<string, Database.Statement>();
  if (!cache.has(text)) statements.set(store, cache.set(text, store.prepare(text)));
  return cache.get(text) as Database.Statement<unknown[], Row>;
}

/** Changes whenever another connection commits. */
export function dataVersion(store: Store): number {
  return store.pragma('data_version', { simple: true }) as number;
}
