import type { Store } from '@/prisma-free-db/database';
import { deleteTrace, getTrace, type TraceRow } from '@/prisma-free-db/traces';
import { compactStore, labelTrace, selectTraces, storeSize } from '@/prisma-free-db/upkeep';
import { LoupeError } from '../errors';
import { storageError } from '../runtime/store';

const MAX_NAME_LENGTH = 200;

export function requireTrace(store: Store, id: string): TraceRow {
  const trace = getTrace(store, id);
  if (trace) return trace;
  throw new LoupeError(
    'not-found',
    `There is no trace ${id}.`,
    'It may have been deleted. `mcp-loupe traces list` shows those that are stored.',
  );
}

function writing(work: () => void): void {
  try {
    work();
  } catch (error) {
    throw storageError(error);
  }
}

export function relabelTrace(
  store: Store,
  id: string,
  label: { name?: string; starred?: boolean },
): TraceRow {
  const name = label.name?.trim();
  if (name === '' || (name?.length ?? 0) > MAX_NAME_LENGTH)
    throw new LoupeError(
      'invalid-input',
      `A trace's name has 1 to ${MAX_NAME_LENGTH} characters.`,
      'Choose another.',
    );
  writing(() => labelTrace(store, id, { name, starred: label.starred }));
  return requireTrace(store, id);
}

/** Deletes none of them unless all of them can go. */
export function removeTraces(store: Store, ids: string[]): void {
  for (const id of ids)
    if (requireTrace(store, id).ending === null)
      throw new LoupeError(
        'conflict',
        `Trace ${id} is still being recorded.`,
        'Disconnect its server or stop its host, then delete it.',
      );
  writing(() => {
    for (const id of ids) deleteTrace(store, id);
  });
}

/** A trace goes only if every rule that is given lets it. With no rule, none goes. */
export interface PruneRules {
  olderThanMs?: number;
  /** How many of the newest traces stay. */
  keep?: number;
}

/** Starred traces and those being recorded always stay. An imported trace is as old as its import. */
export function prunableTraces(store: Store, { olderThanMs, keep }: PruneRules): TraceRow[] {
  if (olderThanMs === undefined && keep === undefined) return [];
  const cutoff = olderThanMs === undefined ? Infinity : Date.now() - olderThanMs;
  return selectTraces(store, {}, { offset: keep }).filter(
    (trace) =>
      !trace.starred && trace.ending !== null && Math.max(trace.storedAt, trace.lastEventAt) <= cutoff,
  );
}

export interface Pruned {
  deleted: string[];
  freedBytes: number;
  storeBytes: number;
}

export function pruneTraces(store: Store, ids: string[]): Pruned {
  const before = storeSize(store).bytes;
  removeTraces(store, ids);
  writing(() => compactStore(store));
  const { bytes } = storeSize(store);
  return { deleted: ids, freedBytes: Math.max(0, before - bytes), storeBytes: bytes };
}
