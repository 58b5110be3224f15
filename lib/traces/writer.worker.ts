import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { type TraceBatch, writeBatches } from '@/prisma-free-db/batches';
import { needsCheckpoint, withoutCheckpoints } from '@/prisma-free-db/checkpoint';
import { openDatabase, type Store } from '@/prisma-free-db/database';
import { maskHeader } from '../credentials/masked-header';
import { Masker } from '../credentials/masker';
import { type Problem, toProblem } from '../errors';
import { stringifyJson } from '../json/exact';
import { isLockError, storageError, storePath } from '../runtime/store';
import { JobThread } from '../runtime/threads';
import type { CheckpointJobs } from './checkpoint.worker';
import { TraceIngest } from './ingest';
import { headerOf, type Parcel, type Receipt, type TracePiece, type TraceUpdate } from './parcels';
import { Backlog } from './spool/backlog';

// This thread must stay free to take parcels, so it spools instead of waiting for a lock.
const LOCK_WAIT_MS = 5;
const MAX_RETRY_MS = 250;
/** A lock is everyday life among several writers, and a problem only when it lasts. */
const LOCK_PATIENCE_MS = 10_000;
/** How long the last parcels may take to reach the store, before they are left in the spool. */
const CLOSING_MS = 150;

const port = parentPort as MessagePort;
const backlog = new Backlog(workerData);
const maskers = new Map<string, Masker>();
const ingests = new Map<string, TraceIngest>();
const checkpoints = new JobThread<CheckpointJobs>('checkpoint');
let isCheckpointing = false;
let store: Store | undefined;
/** Indexing moves a trace's state on, so its rows are kept until they are stored. */
let prepared: { count: number; batches: TraceBatch[] } | undefined;
let blocked: { error: unknown; since: number; retryAt: number } | undefined;
let spoolError: unknown;
let closeAt: number | undefined;
let timer: NodeJS.Timeout | undefined;

function mask({ traceId, credentials, events, ending, ...update }: TraceUpdate): TracePiece {
  const masker = maskers.get(traceId) ?? new Masker();
  if (ending) maskers.delete(traceId);
  else maskers.set(traceId, masker);
  const header = update.header && stringifyJson(maskHeader(headerOf(update.header), masker));
  masker.add(credentials);
  return { traceId, header, events: events.map((event) => masker.maskEvent(event)), ending };
}

function index({ traceId, header, events, ending }: TracePiece): TraceBatch | [] {
  if (header) ingests.set(traceId, new TraceIngest(traceId, headerOf(header), process.pid));
  const batch = ingests.get(traceId)?.batchOfMasked(events, ending);
  if (ending) ingests.delete(traceId);
  return batch ?? [];
}

function secure(): void {
  try {
    backlog.secure();
    spoolError = undefined;
  } catch (error) {
    spoolError = error;
  }
}

/**
 * A checkpoint waits for the disk, and a SIGKILL would take all that arrived meanwhile, so another thread does it.
 * Until it ends, events go to the spool: the log starts over only when nothing was added to it.
 */
async function checkpoint(): Promise<void> {
  isCheckpointing = true;
  // One that fails is tried again after the next write.
  await checkpoints.run('checkpoint', undefined).catch(() => {});
  isCheckpointing = false;
  if (!closeAt) work();
}

function storeSlice(): void {
  let isLogFull: boolean;
  try {
    store ??= withoutCheckpoints(openDatabase(storePath(), { lockWaitMs: LOCK_WAIT_MS }));
    isLogFull = needsCheckpoint(store);
    const count = backlog.sliceLength();
    prepared ??= { count, batches: backlog.first(count).flatMap(index) };
    writeBatches(store, prepared.batches);
  } catch (error) {
    const since = blocked?.since ?? performance.now();
    const pause = Math.min(MAX_RETRY_MS, (performance.now() - since) / 4);
    blocked = { error, since, retryAt: performance.now() + pause };
    secure();
    return;
  }
  backlog.markStored(prepared.count);
  prepared = undefined;
  blocked = undefined;
  if (isLogFull && !isCheckpointing) void checkpoint();
}

function currentProblem(): Problem | undefined {
  if (!blocked) return undefined;
  const isBrief = isLockError(blocked.error) && performance.now() - blocked.since < LOCK_PATIENCE_MS;
  if (isBrief && !spoolError) return undefined;
  const problem = toProblem(storageError(blocked.error));
  const fate = spoolError
    ? 'No spool file can be written either, so events are held in memory while they fit, and then dropped.'
    : 'Events wait in a spool file, and are taken in later.';
  return { ...problem, message: `${problem.message} ${fate}` };
}

function work(): void {
  clearTimeout(timer);
  const isPaused = isCheckpointing && !closeAt;
  if (blocked || isPaused || backlog.sliceLength() < backlog.length) secure();
  if (backlog.length > 0 && !isPaused && (closeAt || performance.now() >= (blocked?.retryAt ?? 0)))
    storeSlice();
  const problem = currentProblem();
  const isUnwritable = Boolean(blocked && spoolError);
  const { stored, safe } = backlog;
  port.postMessage({ stored, safe, isBlocked: Boolean(blocked), isUnwritable, problem } satisfies Receipt);
  if (closeAt && (backlog.length === 0 || problem || performance.now() > closeAt)) return close();
  const pause = blocked && !closeAt ? blocked.retryAt - performance.now() : 0;
  if (backlog.length > 0 && !isPaused) timer = setTimeout(work, Math.max(0, pause));
}

function close(): void {
  secure();
  store?.close();
  port.close();
}

function take({ number, weight, updates, isLast }: Parcel): void {
  backlog.add(number, weight, updates.map(mask));
  if (isLast) closeAt = performance.now() + CLOSING_MS;
}

port.on('message', (first: Parcel) => {
  take(first);
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    take(next.message);
    if (backlog.sliceLength() < backlog.length) secure();
  }
  work();
});
