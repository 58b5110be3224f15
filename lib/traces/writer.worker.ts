import { parentPort } from 'node:worker_threads';
import { type TraceBatch, writeBatches } from '@/prisma-free-db/batches';
import type { Store } from '@/prisma-free-db/database';
import { LoupeError, toProblem } from '../errors';
import { openStore, storageError } from '../runtime/store';
import { TraceIngest } from './ingest';
import type { Parcel, Receipt, TraceUpdate } from './writer';

const RETRY_MS = 1000;

const traces = new Map<string, TraceIngest>();
let store: Store | undefined;
let unwritten: TraceBatch[] = [];
let latest = 0;
let retry: NodeJS.Timeout | undefined;

function prepare({ traceId, header, credentials, events, ending }: TraceUpdate): void {
  if (header) traces.set(traceId, new TraceIngest(traceId, header, process.pid));
  const ingest = traces.get(traceId);
  if (!ingest) return;
  ingest.masker.add(credentials);
  unwritten.push(ingest.batch(events, ending));
  if (ending) traces.delete(traceId);
}

function write(): void {
  clearTimeout(retry);
  const receipt: Receipt = { number: latest };
  try {
    store ??= openStore();
    writeBatches(store, unwritten);
    unwritten = [];
  } catch (error) {
    receipt.problem = toProblem(error instanceof LoupeError ? error : storageError(error));
    retry = setTimeout(write, RETRY_MS);
  }
  parentPort?.postMessage(receipt);
}

parentPort?.on('message', ({ number, updates }: Parcel) => {
  updates.forEach(prepare);
  latest = number;
  write();
});
