import type { Worker } from 'node:worker_threads';
import type { TraceEnding } from '@/prisma-free-db/traces';
import type { Credential } from '../credentials/placeholders';
import { LoupeError, type Problem, toProblem } from '../errors';
import { startWorker } from '../runtime/threads';
import { type EventSink, type NewEvent, newTraceId, now, type TraceEvent, type TraceHeader } from './events';

const BATCH_DELAY_MS = 10;
const BATCH_EVENTS = 2000;

/** What one trace has to say since the last parcel. Credentials are learnt before its events are masked. */
export interface TraceUpdate {
  traceId: string;
  header?: TraceHeader;
  credentials: Credential[];
  events: TraceEvent[];
  ending?: TraceEnding;
}

export interface Parcel {
  number: number;
  updates: TraceUpdate[];
}

/** All parcels up to `number` are stored, or there is a `problem` and they wait for the next try. */
export interface Receipt {
  number: number;
  problem?: Problem;
}

/** A trace being written. Recording only queues: masking, indexing and SQLite run in the writer's thread. */
export class LiveTrace implements EventSink {
  readonly id: string = newTraceId();
  #seq = 0;
  #ended = false;

  constructor(private readonly writer: TraceWriter) {}

  record({ kind, direction, raw, rawBase64, detail }: NewEvent): number {
    if (this.#ended) return this.#seq;
    const seq = ++this.#seq;
    this.writer.updateFor(this.id).events.push({ seq, at: now(), kind, direction, raw, rawBase64, detail });
    return seq;
  }

  /** Masks these values from here on. */
  conceal(credentials: Credential[]): void {
    if (!this.#ended) this.writer.updateFor(this.id).credentials.push(...credentials);
  }

  /** Resolves when all that was recorded so far can be read from the store. */
  flush(): Promise<void> {
    return this.writer.flush();
  }

  end(ending: TraceEnding = 'closed'): Promise<void> {
    if (!this.#ended) this.writer.updateFor(this.id).ending = ending;
    this.#ended = true;
    return this.flush();
  }
}

interface WriterListener {
  onStored?: () => void;
  /** Told when storing starts to fail, and with nothing when it works again. */
  onProblem?: (problem?: Problem) => void;
}

/** Carries the events of any number of live traces to the store, through one worker. */
export class TraceWriter {
  readonly #worker: Worker = startWorker('writer');
  readonly #updates = new Map<string, TraceUpdate>();
  #waiting: Array<{ number: number; settle: (problem?: Problem) => void }> = [];
  #timer: NodeJS.Timeout | undefined;
  #queued = 0;
  #sent = 0;
  #stored = 0;
  #problem: Problem | undefined;

  constructor(private readonly listener: WriterListener = {}) {
    this.#worker.on('message', (receipt: Receipt) => this.#onReceipt(receipt));
    this.#worker.on('error', (error) =>
      this.#onReceipt({ number: Number.POSITIVE_INFINITY, problem: toProblem(error) }),
    );
    this.#worker.unref();
  }

  open(header: TraceHeader): LiveTrace {
    const trace = new LiveTrace(this);
    this.updateFor(trace.id).header = { startedAt: now(), ...header };
    return trace;
  }

  /** The update that the next parcel will carry for this trace. */
  updateFor(traceId: string): TraceUpdate {
    if (++this.#queued > BATCH_EVENTS) this.#send();
    this.#timer ??= setTimeout(() => this.#send(), BATCH_DELAY_MS);
    let update = this.#updates.get(traceId);
    if (!update) this.#updates.set(traceId, (update = { traceId, credentials: [], events: [] }));
    return update;
  }

  flush(): Promise<void> {
    if (this.#updates.size > 0 || this.#problem) this.#send();
    if (this.#stored === this.#sent) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#waiting.push({
        number: this.#sent,
        settle: (problem) => (problem ? reject(LoupeError.from(problem)) : resolve()),
      });
    });
  }

  #send(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#queued = 0;
    this.#worker.ref();
    this.#worker.postMessage({ number: ++this.#sent, updates: [...this.#updates.values()] } satisfies Parcel);
    this.#updates.clear();
  }

  #onReceipt({ number, problem }: Receipt): void {
    if (!problem) this.#stored = number;
    if (number >= this.#sent) this.#worker.unref();
    if (problem?.message !== this.#problem?.message) this.listener.onProblem?.(problem);
    this.#problem = problem;
    for (const waiter of this.#waiting) if (waiter.number <= number) waiter.settle(problem);
    this.#waiting = this.#waiting.filter((waiter) => waiter.number > number);
    if (!problem) this.listener.onStored?.();
  }
}
