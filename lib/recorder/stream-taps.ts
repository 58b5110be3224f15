import type { Readable } from 'node:stream';
import { type NewEvent, now } from '../traces/events';
import type { LiveTrace } from '../traces/live-trace';
import { type LineTap, lineTap } from './line-tap';

const DELAY_MS = 10;
const MAX_WAITING_BYTES = 128 * 1024;

/** Records the lines of several streams in order. A chunk is only stamped as it passes, and is read a moment later. */
export class StreamTaps {
  readonly #taps: LineTap[] = [];
  #waiting: Array<{ tap: LineTap; chunk: Buffer; at: number }> = [];
  #waitingBytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #at = 0;

  constructor(private readonly trace: LiveTrace) {}

  add(stream: Readable, kind: NewEvent['kind'], direction?: NewEvent['direction']): void {
    const tap = lineTap(this.trace, ({ raw, rawBase64 }) =>
      this.trace.record({ kind, direction, raw, rawBase64 }, this.#at),
    );
    this.#taps.push(tap);
    stream.on('data', (chunk: Buffer) => {
      this.#waiting.push({ tap, chunk, at: now() });
      this.#waitingBytes += chunk.length;
      if (this.#waitingBytes > MAX_WAITING_BYTES) this.#record();
      else this.#timer ??= setTimeout(() => this.#record(), DELAY_MS);
    });
    stream.on('end', () => {
      this.#record();
      tap.end();
    });
  }

  /** Records all that has passed, unfinished lines included. */
  end(): void {
    this.#record();
    for (const tap of this.#taps) tap.end();
  }

  #record(): void {
    clearTimeout(this.#timer);
    for (const { tap, chunk, at } of this.#waiting) {
      this.#at = at;
      tap.push(chunk);
    }
    this.#timer = undefined;
    this.#waiting = [];
    this.#waitingBytes = 0;
  }
}
