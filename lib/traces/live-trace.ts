import type { TraceEnding } from '@/prisma-free-db/traces';
import type { Credential } from '../credentials/placeholders';
import { formatDuration, plural } from '../format';
import { type EventSink, type NewEvent, newTraceId, now, weightOf } from './events';
import type { TraceUpdate } from './parcels';

/** The part of a `TraceWriter` that its traces use. */
export interface TraceQueue {
  hasRoom(): boolean;
  onDrop(trace: LiveTrace): void;
  updateFor(traceId: string, weight: number): TraceUpdate;
  flush(options?: { acceptsSpool: boolean }): Promise<void>;
}

/** A trace being written. Recording only queues: masking, indexing and SQLite run in the writer's thread. */
export class LiveTrace implements EventSink {
  readonly id: string = newTraceId();
  /** What `conceal` was given, for another trace that may come to hold the same values. */
  readonly concealed: Credential[] = [];
  #seq = 0;
  #ended = false;
  #gap: { count: number; from: number; to: number } | undefined;

  constructor(private readonly writer: TraceQueue) {}

  /** Returns 0, which no event has, for one that had to be dropped. */
  record(event: NewEvent, at = now()): number {
    if (this.#ended) return this.#seq;
    if (!this.writer.hasRoom()) return this.#drop(at);
    this.markGap();
    return this.#append(event, at);
  }

  /** Says in the trace that events were dropped, if any were. */
  markGap(): void {
    if (!this.#gap) return;
    const { count, from, to } = this.#gap;
    this.#gap = undefined;
    const raw = `Gap: ${plural(count, 'event')} in the next ${formatDuration(to - from)} went unrecorded, because nothing could be written.`;
    this.#append({ kind: 'note', raw, detail: { level: 'error', dropped: count } }, from);
  }

  /** Masks these values from here on. */
  conceal(credentials: Credential[]): void {
    this.concealed.push(...credentials);
    if (!this.#ended) this.writer.updateFor(this.id, 0).credentials.push(...credentials);
  }

  /** Resolves when all that was recorded so far can be read from the store. */
  flush(): Promise<void> {
    return this.writer.flush();
  }

  /** Ends the trace without waiting for the store. */
  finish(ending: TraceEnding = 'closed'): void {
    if (this.#ended) return;
    this.markGap();
    this.writer.updateFor(this.id, 0).ending = ending;
    this.#ended = true;
  }

  /** Like `flush`, but content with the spool when the store cannot be written for now. */
  end(ending?: TraceEnding): Promise<void> {
    this.finish(ending);
    return this.writer.flush({ acceptsSpool: true });
  }

  #append({ kind, direction, raw, rawBase64, detail }: NewEvent, at: number): number {
    const event = { seq: ++this.#seq, at, kind, direction, raw, rawBase64, detail };
    this.writer.updateFor(this.id, weightOf(event)).events.push(event);
    return event.seq;
  }

  #drop(at: number): number {
    this.#gap ??= { count: 0, from: at, to: at };
    this.#gap.count++;
    this.#gap.to = at;
    this.writer.onDrop(this);
    return 0;
  }
}
