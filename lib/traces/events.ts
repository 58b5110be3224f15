import type { CallStatus } from '@/prisma-free-db/calls';
import type { Direction, EventKind, EventRow } from '@/prisma-free-db/events';
import type { TraceSource } from '@/prisma-free-db/traces';
import type { Credential } from '../credentials/placeholders';
import type { JsonObject } from '../json/value';
import type { ServerConfig } from '../servers/config';

export interface EventDetail {
  /** On an `http-response`, and on what its body held: the `seq` of the `http-request`. */
  exchange?: number;
  /** On an `http-request`: the `seq` of the message that is its body. On a `note`: the request it is about. */
  message?: number;
  method?: string;
  url?: string;
  status?: number;
  headers?: Record<string, string>;
  /** On an `exit`. */
  code?: number | null;
  signal?: string | null;
  /** On a `note`. */
  level?: 'info' | 'warning' | 'error';
  /** On a `note`: how the request in `message` ended, where the wire does not show it. */
  outcome?: Extract<CallStatus, 'failed' | 'cancelled' | 'timeout' | 'unknown'>;
  /** On a `note` that marks a gap: how many events went unrecorded there. */
  dropped?: number;
  /** On a `note` of a script's run: what it holds. `call` marks the request in `message` as a script's. */
  script?: 'source' | 'log' | 'report' | 'call';
}

/** What a source reports. Its lines from a server's stdout are `stdout`; those that are JSON-RPC are stored as `message`. */
export interface NewEvent {
  kind: EventKind;
  direction?: Direction;
  /** The exact text: a message, a line, a body that is no message, or a note. */
  raw?: string;
  /** In place of `raw`, where the bytes are not UTF-8. */
  rawBase64?: string;
  detail?: EventDetail;
}

export interface TraceEvent extends NewEvent {
  seq: number;
  /** Milliseconds since the epoch, with a fraction. */
  at: number;
  /** The credentials that became placeholders here. */
  masked?: string[];
}

export interface TraceHeader {
  source: TraceSource;
  serverName: string;
  /** The server's name, when absent. */
  name?: string;
  serverId?: string;
  /** Masked before it is stored. */
  config?: ServerConfig;
  /** Secrets beside those in `config`, such as inherited variables. */
  credentials?: Credential[];
  parentId?: string;
  meta?: JsonObject;
  startedAt?: number;
}

/** Where a wire or a session reports what it sees. */
export interface EventSink {
  /** Returns the event's `seq`. */
  record(event: NewEvent): number;
}

export function newTraceId(): string {
  const alphabet = 'abcdefghjkmnpqrstuvwxyz23456789';
  return Array.from({ length: 8 }, () => alphabet[Math.floor(Math.random() * alphabet.length)]).join('');
}

let timeOrigin = performance.timeOrigin;

/** Precise, and never going back. The precise clock stops while the machine sleeps, so it is set forward after. */
export function now(): number {
  const elapsed = performance.now();
  if (Date.now() - (timeOrigin + elapsed) > 1000) timeOrigin = Date.now() - performance.now();
  return Math.round((timeOrigin + elapsed) * 1000) / 1000;
}

export function eventOf(row: EventRow): TraceEvent {
  return {
    seq: row.seq,
    at: row.at,
    kind: row.kind,
    direction: row.direction ?? undefined,
    raw: row.raw ?? undefined,
    rawBase64: row.rawBase64 ?? undefined,
    detail: row.detail === null ? undefined : JSON.parse(row.detail),
    masked: row.masked === null ? undefined : JSON.parse(row.masked),
  };
}

/** An event's payload as text. Bytes that are not UTF-8 become U+FFFD. */
export function textOf({ raw, rawBase64 }: { raw?: string | null; rawBase64?: string | null }): string {
  return raw ?? Buffer.from(rawBase64 ?? '', 'base64').toString();
}

/** About how many bytes an event takes in memory, for sizing batches and queues. */
export function weightOf({ raw, rawBase64, detail }: NewEvent): number {
  return (detail ? 600 : 100) + (raw ?? rawBase64 ?? '').length;
}
