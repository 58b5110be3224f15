import type { Worker } from 'node:worker_threads';
import { LoupeError, messageOf, type Problem } from '../errors';
import { stringifyJson } from '../json/exact';
import { startWorker } from '../runtime/threads';
import { now, type TraceHeader } from './events';
import { LiveTrace, type TraceQueue } from './live-trace';
import type { Parcel, Receipt, TraceUpdate, UnsafeWeight } from './parcels';

export type { LiveTrace };

const PARCEL_DELAY_MS = 10;
const PARCEL_WEIGHT = 200_000;
const MAX_UNSAFE_WEIGHT = 32_000_000n;
/** How long a flood is held back for the worker to catch up, before events are dropped instead. */
const MAX_STALL_MS = 2000;
/** Some 20 ms of a flood. */
const PACED_WEIGHT = 1_000_000n;
const MAX_PACING_MS = 50;
const MAX_CLOSING_MS = 10_000;

interface WriterOptions {
  /** Slows a flood to the worker's pace, so that a SIGKILL finds little that is not yet safe. */
  isPaced?: boolean;
  onStored?: () => void;
  /** Told when storing starts to fail, and with nothing when it works again. */
  onProblem?: (problem?: Problem) => void;
}

interface Waiter {
  number: number;
  acceptsSpool: boolean;
  resolve: () => void;
  reject: (error: Error) => void;
}

/** Carries the events of any number of live traces to the store, through one worker, in bounded memory. */
export class TraceWriter implements TraceQueue {
  /** The traces that dropped events, and have yet to say so. */
  readonly #gapped = new Set<LiveTrace>();
  readonly #unsafeWeight: UnsafeWeight = new BigInt64Array(new SharedArrayBuffer(8));
  #worker: Worker | undefined;
  #exited: Promise<unknown> | undefined;
  readonly #updates = new Map<string, TraceUpdate>();
  #waiting: Waiter[] = [];
  #timer: NodeJS.Timeout | undefined;
  #queuedWeight = 0;
  #sent = 0;
  #receipt: Receipt = { stored: 0, safe: 0, isBlocked: false, isUnwritable: false };
  #pressure: 'none' | 'over-limit' | 'dropping' = 'none';
  #hasStopped = false;

  constructor(private readonly options: WriterOptions = {}) {}

  /** The worker starts with the first parcel, unless this is called sooner. */
  start(): Worker {
    if (this.#worker) return this.#worker;
    const worker = startWorker('writer', { workerData: this.#unsafeWeight });
    this.#worker = worker;
    this.#exited = new Promise((resolve) => worker.once('exit', resolve));
    worker.on('message', (receipt: Receipt) => this.#onReceipt(receipt));
    worker.on('error', (error) => {
      const message = `Recording stopped: ${messageOf(error)}.`;
      const problem: Problem = { code: 'internal', message, hint: 'Restart Loupe to record again.' };
      this.#hasStopped = true;
      this.#onReceipt({ ...this.#receipt, isBlocked: true, isUnwritable: true, problem });
    });
    worker.unref();
    return worker;
  }

  open(header: TraceHeader): LiveTrace {
    const trace = new LiveTrace(this);
    this.updateFor(trace.id, 0).header = stringifyJson({ ...header, startedAt: header.startedAt ?? now() });
    return trace;
  }

  /** Past the limit, this holds the thread, and so the flood, until the worker has made room. */
  hasRoom(): boolean {
    if (this.#pressure === 'none') return true;
    const mayWait = this.#pressure === 'over-limit' && !this.#receipt.isUnwritable;
    const hasRoom = this.#waitUntilAtMost(MAX_UNSAFE_WEIGHT, mayWait ? MAX_STALL_MS : 0);
    this.#pressure = hasRoom ? 'none' : 'dropping';
    return hasRoom;
  }

  onDrop(trace: LiveTrace): void {
    this.#gapped.add(trace);
  }

  /** The update that the next parcel will carry for this trace, to which the caller adds `weight`. */
  updateFor(traceId: string, weight: number): TraceUpdate {
    if (this.#queuedWeight > PARCEL_WEIGHT) {
      if (this.options.isPaced && !this.#receipt.isUnwritable)
        this.#waitUntilAtMost(PACED_WEIGHT, MAX_PACING_MS);
      this.#send();
    }
    this.#queuedWeight += weight;
    this.#timer ??= setTimeout(() => this.#send(), PARCEL_DELAY_MS);
    let update = this.#updates.get(traceId);
    if (!update) this.#updates.set(traceId, (update = { traceId, credentials: [], events: [] }));
    return update;
  }

  /** Rejects when the store cannot be written for now. The events are kept all the same, and stored later. */
  flush({ acceptsSpool = false } = {}): Promise<void> {
    if (this.#updates.size > 0 || this.#receipt.problem) this.#send();
    if (this.#receipt.stored === this.#sent) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ number: this.#sent, acceptsSpool, resolve, reject });
      if (this.#hasStopped) this.#onReceipt(this.#receipt);
      else this.#worker?.ref();
    });
  }

  /** Stops the worker once all is in the store or the spool, without waiting for a lock. Says whether all is. */
  async close(): Promise<boolean> {
    this.#send(true);
    let giveUp: NodeJS.Timeout | undefined;
    await Promise.race([
      this.#exited,
      new Promise((resolve) => (giveUp = setTimeout(resolve, MAX_CLOSING_MS))),
    ]);
    clearTimeout(giveUp);
    const { problem = { code: 'storage', message: 'The writer was closed.' } } = this.#receipt;
    this.#hasStopped = true;
    this.#receipt = { ...this.#receipt, problem };
    this.#settleWaiters();
    return this.#unsafe() === 0n;
  }

  #unsafe(): bigint {
    return Atomics.load(this.#unsafeWeight, 0);
  }

  /** Holds the thread until no more than `limit` is unsafe, and says whether it came to that. */
  #waitUntilAtMost(limit: bigint, patienceMs: number): boolean {
    const deadline = performance.now() + patienceMs;
    for (let weight = this.#unsafe(); weight > limit; weight = this.#unsafe()) {
      const patience = deadline - performance.now();
      if (patience <= 0) return false;
      Atomics.wait(this.#unsafeWeight, 0, weight, patience);
    }
    return true;
  }

  #send(isLast = false): void {
    const updates = [...this.#updates.values()];
    const parcel: Parcel = { number: ++this.#sent, weight: this.#queuedWeight, updates, isLast };
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#queuedWeight = 0;
    this.#updates.clear();
    Atomics.add(this.#unsafeWeight, 0, BigInt(parcel.weight));
    if (this.#pressure === 'none' && this.#unsafe() > MAX_UNSAFE_WEIGHT) this.#pressure = 'over-limit';
    const worker = this.start();
    worker.ref();
    worker.postMessage(parcel);
  }

  #settleWaiters(): void {
    const { stored, safe, problem, isUnwritable } = this.#receipt;
    this.#waiting = this.#waiting.filter(({ number, acceptsSpool, resolve, reject }) => {
      const isSettled = number <= safe || isUnwritable || this.#hasStopped;
      if (number > stored && !(problem && isSettled)) return true;
      if (problem && number > (acceptsSpool ? safe : stored)) reject(LoupeError.from(problem));
      else resolve();
      return false;
    });
  }

  #onReceipt(receipt: Receipt): void {
    const before = this.#receipt;
    this.#receipt = receipt;
    this.#settleWaiters();
    const isAtRest = receipt.stored === this.#sent || (receipt.isBlocked && receipt.safe === this.#sent);
    if ((isAtRest || receipt.isUnwritable) && this.#waiting.length === 0) this.#worker?.unref();
    if (receipt.problem?.message !== before.problem?.message) this.options.onProblem?.(receipt.problem);
    if (receipt.stored > before.stored) this.options.onStored?.();
    if (receipt.isUnwritable) return;
    for (const trace of this.#gapped) trace.markGap();
    this.#gapped.clear();
  }
}
