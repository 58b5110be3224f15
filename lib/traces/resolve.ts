import { existsSync } from 'node:fs';
import { openDatabase, type Store } from '@/prisma-free-db/database';
import { getTrace, lastTrace, type TraceRow } from '@/prisma-free-db/traces';
import { LoupeError } from '../errors';
import { withScratchFile } from '../runtime/scratch';

type UseTrace<Result> = (store: Store, trace: TraceRow) => Promise<Result> | Result;
type Warn = (warning: string) => void;

/** The stored trace that an id or `last` names. */
export function findTrace(store: Store, reference: string): TraceRow | undefined {
  return reference === 'last' ? lastTrace(store) : getTrace(store, reference);
}

function noSuchTrace(reference: string): LoupeError {
  if (reference === 'last')
    return new LoupeError(
      'not-found',
      'There is no trace yet.',
      'Call a tool, or record a server with `mcp-loupe record`.',
    );
  return new LoupeError(
    'not-found',
    `There is no trace or file named ${reference}.`,
    "Give an id from `mcp-loupe traces list`, `last`, or a trace file's path.",
  );
}

/** As `withTrace` does for a file, and with no need of the user's store. */
export async function withTraceFile<Result>(
  path: string,
  work: UseTrace<Result>,
  warn: Warn,
): Promise<Result> {
  const { importTraceFile } = await import('./files/import');
  return withScratchFile(async (scratch) => {
    const store = openDatabase(scratch);
    try {
      const { trace, warnings } = importTraceFile(store, path);
      warnings.forEach(warn);
      return await work(store, trace);
    } finally {
      store.close();
    }
  });
}

/**
 * Runs `work` on the trace that a TRACE argument names: an id, `last`, or a file's path. A file is loaded into a
 * temporary store, so read the trace from the store that `work` is given (`store.name` is its path, for a worker).
 * For two traces side by side, call this again inside `work`, with the user's store.
 */
export async function withTrace<Result>(
  store: Store,
  reference: string,
  work: UseTrace<Result>,
  warn: Warn = (warning) => console.error(warning),
): Promise<Result> {
  const trace = findTrace(store, reference);
  if (trace) return work(store, trace);
  if (reference === 'last' || !existsSync(reference)) throw noSuchTrace(reference);
  return withTraceFile(reference, work, warn);
}
