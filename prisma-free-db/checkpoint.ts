import type { Store } from './database';

/** SQLite's own threshold. */
const CHECKPOINT_PAGES = 1000;

/** For a connection that cannot wait for the disk. Its owner must then see to `checkpoint`. */
export function withoutCheckpoints(store: Store): Store {
  store.pragma('wal_autocheckpoint = 0');
  return store;
}

export function needsCheckpoint(store: Store): boolean {
  const wal = (store.pragma('wal_checkpoint(NOOP)') as Array<{ log: number; checkpointed: number }>)[0];
  return wal !== undefined && wal.log - wal.checkpointed >= CHECKPOINT_PAGES;
}

/** Moves the write-ahead log into the database, so that it can start over. It holds up no reader or writer. */
export function checkpoint(store: Store): void {
  store.pragma('wal_checkpoint(PASSIVE)');
}
