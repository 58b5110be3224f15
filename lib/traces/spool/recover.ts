import { existsSync } from 'node:fs';
import { inTransaction, type Store } from '@/prisma-free-db/database';
import { endTrace, getTrace, tracesBeingWritten } from '@/prisma-free-db/traces';
import { isRunning } from '../../runtime/processes';
import { isLockError, openStore, storageError, storePath } from '../../runtime/store';
import { listSpools } from './spool-file';

const LOCK_WAIT_MS = 500;

function leftovers(store: Store): { traceIds: string[]; spools: string[] } {
  // Traces first: a writer that is gone by then has its spool on the list too.
  const traces = tracesBeingWritten(store).filter(({ writerPid }) => writerPid && !isRunning(writerPid));
  const spools = listSpools().filter(({ writerPid }) => !isRunning(writerPid));
  return { traceIds: traces.map(({ id }) => id), spools: spools.map(({ path }) => path) };
}

/** Quick, and takes no lock. */
export function needsRecovery(store: Store): boolean {
  const { traceIds, spools } = leftovers(store);
  return traceIds.length + spools.length > 0;
}

/**
 * Takes in the spools of writers that are gone, and marks what they left unfinished as cut off.
 * While the store is locked, that is left for the next time.
 */
export async function recoverTraces(): Promise<void> {
  const { takeInSpool } = await import('./take-in');
  const store = openStore({ lockWaitMs: LOCK_WAIT_MS });
  try {
    const { traceIds, spools } = leftovers(store);
    for (const path of spools) {
      try {
        takeInSpool(store, path);
      } catch (error) {
        // If it is gone, another process took it in meanwhile.
        if (existsSync(path)) throw error;
      }
    }
    inTransaction(store, () => {
      for (const id of traceIds) if (getTrace(store, id)?.ending === null) endTrace(store, id, 'cut-off');
    });
  } catch (error) {
    if (!isLockError(error)) throw storageError(error);
  } finally {
    store.close();
  }
}

/** For a command. A store that does not work is left for the command to report, if it needs one. */
export async function recoverAtStart(): Promise<void> {
  try {
    if (!existsSync(storePath()) && listSpools().length === 0) return;
    const store = openStore({ lockWaitMs: LOCK_WAIT_MS });
    const isNeeded = needsRecovery(store);
    store.close();
    if (isNeeded) await recoverTraces();
  } catch {}
}
