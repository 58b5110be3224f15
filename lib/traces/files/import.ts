import { type TraceBatch, writeBatches } from '@/prisma-free-db/batches';
import type { Store } from '@/prisma-free-db/database';
import { getTrace, type TraceRow } from '@/prisma-free-db/traces';
import { LoupeError } from '../../errors';
import { storageError } from '../../runtime/store';
import { newTraceId, type TraceEvent, weightOf } from '../events';
import { TraceIngest } from '../ingest';
import type { TraceFile } from './format';
import { readTraceFile } from './read';

const BATCH_WEIGHT = 1_000_000;

export interface ImportedTrace {
  trace: TraceRow;
  /** What was left out, such as a torn last line. Show these to the user. */
  warnings: string[];
}

function* batchesOf(file: TraceFile, traceId: string, isCancelled: () => boolean): Generator<TraceBatch> {
  let ingest: TraceIngest | undefined;
  const begin = (startedAt?: number): TraceIngest =>
    new TraceIngest(traceId, { ...file.header, startedAt: file.header.startedAt ?? startedAt });
  let events: TraceEvent[] = [];
  let weight = 0;
  for (const event of file.events) {
    if (isCancelled()) throw new LoupeError('cancelled', 'The import was cancelled.');
    ingest ??= begin(event.at);
    events.push(event);
    weight += weightOf(event);
    if (weight < BATCH_WEIGHT) continue;
    yield ingest.batch(events);
    events = [];
    weight = 0;
  }
  yield (ingest ?? begin()).batch(events, file.ending);
}

/** Stores all of the file as a new trace, or none of it. It blocks its thread, and other writers, until then. */
export function importTraceFile(
  store: Store,
  path: string,
  label = path,
  isCancelled = (): boolean => false,
): ImportedTrace {
  const file = readTraceFile(path, label);
  const id = newTraceId();
  try {
    writeBatches(store, batchesOf(file, id, isCancelled));
  } catch (error) {
    throw error instanceof LoupeError ? error : storageError(error);
  }
  return { trace: getTrace(store, id) as TraceRow, warnings: file.warnings };
}
