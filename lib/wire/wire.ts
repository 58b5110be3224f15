import { LoupeError, type Problem } from '../errors';
import type { JsonValue } from '../json/value';
import type { EventSink } from '../traces/events';

export const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

export function messageTooLarge(): LoupeError {
  return new LoupeError(
    'limit',
    'The server sent a message of over 256 MiB, which is the limit.',
    'Ask it for less at a time.',
  );
}

export interface Outgoing {
  raw: string;
  message: JsonValue | undefined;
  /** Its place in the trace. */
  seq: number;
  headers?: Record<string, string>;
  /** Closes its HTTP response. */
  signal?: AbortSignal;
  /** Only for a request. */
  isAwaited?: () => boolean;
}

export interface WireListener {
  /** A frame from the server, already recorded. It may be anything. */
  frame(text: string): void;
  /** While this returns a promise, an event stream is not read any further. */
  room?(): Promise<unknown> | undefined;
  /** The wire ended, and not because it was asked to. */
  dropped(problem: Problem): void;
}

export interface WireContext {
  trace: EventSink;
  listener: WireListener;
}

/** Moves text to and from one server, and records what comes back before anything parses it. */
export interface Wire {
  readonly transport: 'stdio' | 'http' | 'sse' | 'ws';
  /** Throws a `LoupeError` when the frame was not delivered, and `NoAnswer` when its answer can no longer come. */
  send(outgoing: Outgoing): Promise<void>;
  /** Told once `initialize` has settled the revision. */
  useLegacyRevision?(revision: string): void;
  /** Opens the stream on which a legacy server speaks unasked. */
  listen?(): void;
  close(): Promise<void>;
}

export class NoAnswer extends LoupeError {
  constructor(cause: string) {
    super('connection', cause, 'The outcome is unknown: the server may have done the work.');
  }
}

/** An HTTP answer that holds no JSON-RPC response. */
export class HttpRefusal extends LoupeError {
  constructor(
    readonly status: number,
    message: string,
    hint: string,
  ) {
    super(status === 401 || status === 403 ? 'sign-in' : 'connection', message, hint);
  }
}
