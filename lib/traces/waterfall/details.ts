import type { Store } from '@/prisma-free-db/database';
import { type EventRow, getEvent } from '@/prisma-free-db/events';
import { getEventHead, listHttpEvents } from '@/prisma-free-db/inspection';
import { foldedSeqs } from '@/prisma-free-db/positions';
import { LoupeError } from '../../errors';
import { type EventDetail, eventOf, textOf } from '../events';
import { readRow, readRows } from './read-rows';
import type { WaterfallRow } from './row';

/** A payload is handed out in parts of this many characters. */
export const PART_CHARS = 400_000;
const MAX_STEPS = 40;
/** How far from a request its HTTP heads are looked for. */
const HTTP_REACH = 2000;

export interface HttpExchange {
  seq: number;
  request: EventDetail & { at: number };
  response?: EventDetail & { at: number };
}

export interface RowDetails {
  row: WaterfallRow;
  /** The credentials that are placeholders in it, or in its answer. */
  masked: string[];
  exchanges: HttpExchange[];
  /** The first events of a call after its request. */
  steps: WaterfallRow[];
}

export interface PayloadPart {
  text: string;
  part: number;
  parts: number;
  /** The bytes were not UTF-8, so `text` has replacement characters. */
  isLossy: boolean;
}

function noSuchEvent(traceId: string, seq: number): LoupeError {
  return new LoupeError('not-found', `Trace ${traceId} has no event ${seq}.`, 'Pick one from its list.');
}

function exchangesOf(store: Store, traceId: string, event: EventRow, isCall: boolean): HttpExchange[] {
  const own = event.kind === 'http-request' ? event.seq : eventOf(event).detail?.exchange;
  const from = own ?? event.seq;
  const heads = listHttpEvents(store, traceId, from, from + HTTP_REACH).map((head) => ({
    ...head,
    fields: { ...eventOf(head).detail, at: head.at },
  }));
  return heads
    .filter(({ kind }) => kind === 'http-request')
    .filter(
      ({ seq, callSeq, fields }) =>
        seq === own || fields.message === event.seq || (isCall && callSeq === event.seq),
    )
    .slice(0, MAX_STEPS)
    .map(({ seq, fields }) => ({
      seq,
      request: fields,
      response: heads.find((head) => head.kind === 'http-response' && head.fields.exchange === seq)?.fields,
    }));
}

export function readDetails(store: Store, traceId: string, seq: number): RowDetails {
  const event = getEventHead(store, traceId, seq);
  const row = readRow(store, traceId, seq);
  if (!event || !row) throw noSuchEvent(traceId, seq);
  const answer = row.call?.responseSeq ? getEventHead(store, traceId, row.call.responseSeq) : undefined;
  return {
    row,
    masked: [...new Set([event, answer].flatMap((part) => (part && eventOf(part).masked) ?? []))],
    exchanges: exchangesOf(store, traceId, event, row.call !== undefined),
    steps: row.call ? readRows(store, traceId, foldedSeqs(store, traceId, seq, 0, MAX_STEPS)) : [],
  };
}

export function readPayload(store: Store, traceId: string, seq: number, part = 0): PayloadPart {
  const event = getEvent(store, traceId, seq);
  if (!event) throw noSuchEvent(traceId, seq);
  const text = textOf(event);
  // A part never ends inside a surrogate pair.
  const edge = (index: number): number => index + Number(/[\udc00-\udfff]/.test(text.charAt(index)));
  return {
    text: text.slice(edge(part * PART_CHARS), edge((part + 1) * PART_CHARS)),
    part,
    parts: Math.max(1, Math.ceil(text.length / PART_CHARS)),
    isLossy: event.rawBase64 !== null,
  };
}
