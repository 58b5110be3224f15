import { STATUS_CODES } from 'node:http';
import type { Content, Entry, Header } from 'har-format';
import { version } from '@/package.json';
import type { Store } from '@/prisma-free-db/database';
import { type EventRow, getEvent } from '@/prisma-free-db/events';
import { iterateExchangeMembers } from '@/prisma-free-db/exchanges';
import type { TraceRow } from '@/prisma-free-db/traces';
import { maskTokenShapes } from '../../credentials/token-shapes';
import { LoupeError } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { valueAt } from '../../json/value';
import { subjectOf } from '../../protocol/messages';
import { MAX_MESSAGE_BYTES } from '../../wire/wire';
import { type EventDetail, eventOf, type TraceEvent, textOf } from '../events';
import { exportedEvent } from './exported';

const EVENT_STREAM = 'text/event-stream';

/** A request and what came back for it, in HTTP's terms. */
interface Exchange {
  request: EventDetail;
  sent: TraceEvent | undefined;
  response: EventDetail;
  received: TraceEvent[];
  times: { start: number; firstByte: number; end: number };
  comment?: string;
}

function* groupsOf(store: Store, trace: TraceRow): Generator<[EventRow, ...EventRow[]]> {
  let group: [EventRow, ...EventRow[]] | undefined;
  let current = 0;
  let bytes = 0;
  for (const { exchange, seq } of iterateExchangeMembers(store, trace.id, trace.eventCount)) {
    const row = exportedEvent(getEvent(store, trace.id, seq) as EventRow);
    if (group && exchange === current) group.push(row);
    else {
      if (group) yield group;
      [group, current, bytes] = [[row], exchange, 0];
    }
    bytes += row.bytes;
    if (bytes > MAX_MESSAGE_BYTES)
      throw new LoupeError(
        'limit',
        `The response to event ${exchange} is over 256 MiB.`,
        'Export a trace file instead.',
      );
  }
  if (group) yield group;
}

function overHttp(
  store: Store,
  traceId: string,
  first: TraceEvent,
  rest: TraceEvent[],
): Omit<Exchange, 'times'> {
  const body = first.detail?.message ? getEvent(store, traceId, first.detail.message) : undefined;
  const head = rest.find(({ kind }) => kind === 'http-response');
  return {
    request: first.detail ?? {},
    sent: body ? eventOf(exportedEvent(body)) : first,
    response: head?.detail ?? {},
    received: rest.filter((event) => event !== head),
  };
}

/** A call that had no HTTP is shown as the POST that Streamable HTTP would have made of it. */
function asIfHttp(
  origin: string,
  { role, method }: EventRow,
  first: TraceEvent,
  rest: TraceEvent[],
): Omit<Exchange, 'times'> {
  const subject = subjectOf(valueAt(tryParseJson(textOf(first)), 'params'));
  const path = [...(method ?? 'message').split('/'), ...(subject ? [subject] : [])];
  const unansweredStatus = role === 'request' ? 0 : 202;
  return {
    request: {
      method: 'POST',
      url: `${origin}/${path.map((part) => encodeURIComponent(Buffer.from(part).toString())).join('/')}`,
      headers: { 'content-type': 'application/json' },
    },
    sent: first,
    response: {
      status: rest.length > 0 ? 200 : unansweredStatus,
      headers: rest.length > 0 ? { 'content-type': rest.length > 1 ? EVENT_STREAM : 'application/json' } : {},
    },
    received: rest,
    comment: `Sent by the ${first.direction === 'to-server' ? 'client' : 'server'}, and not over HTTP.`,
  };
}

function headerList(headers: Record<string, string> = {}): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}

function headerValue({ headers }: EventDetail, wanted: string): string {
  return headerList(headers).find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
}

/** A trace keeps a stream's events and not its framing, which is written anew. */
function asStreamEvent(event: TraceEvent): string {
  const text = textOf(event);
  return event.kind === 'message' ? `data: ${text.replaceAll('\n', '\ndata: ')}\n\n` : `${text}\n\n`;
}

function contentOf({ response, received }: Exchange): Content {
  const mimeType = headerValue(response, 'content-type');
  const base64 = received.length === 1 ? received[0]?.rawBase64 : undefined;
  if (base64)
    return { size: Buffer.byteLength(base64, 'base64'), mimeType, text: base64, encoding: 'base64' };
  const text = received.map(mimeType.startsWith(EVENT_STREAM) ? asStreamEvent : textOf).join('');
  return { size: Buffer.byteLength(text), mimeType, text };
}

function entryOf(exchange: Exchange): Entry {
  const { request, sent, response, times, comment } = exchange;
  const { url = '', method = 'POST' } = request;
  const { status = 0 } = response;
  const body = textOf(sent ?? {});
  const milliseconds = (span: number): number => Math.max(0, Math.round(span * 1000) / 1000);
  const wait = milliseconds(times.firstByte - times.start);
  const receive = milliseconds(times.end - times.firstByte);
  const unknown = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1 };
  return {
    startedDateTime: new Date(times.start).toISOString(),
    time: milliseconds(wait + receive),
    request: {
      ...unknown,
      method,
      url,
      headers: headerList(request.headers),
      queryString: Array.from(URL.parse(url)?.searchParams ?? [], ([name, value]) => ({ name, value })),
      postData: body ? { mimeType: headerValue(request, 'content-type'), text: body } : undefined,
      bodySize: Buffer.byteLength(body),
    },
    response: {
      ...unknown,
      status,
      statusText: STATUS_CODES[status] ?? '',
      headers: headerList(response.headers),
      content: contentOf(exchange),
      redirectURL: headerValue(response, 'location'),
      bodySize: -1,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    comment,
  };
}

/** The trace as HAR 1.2, an entry at a time. */
export function* harPieces(store: Store, trace: TraceRow): Generator<string> {
  const origin = `mcp://${maskTokenShapes(trace.serverName).replace(/[^a-z\d.-]+/gi, '-')}`;
  yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: 'mcp-loupe', version })},"entries":[`;
  let separator = '\n';
  for (const [opening, ...others] of groupsOf(store, trace)) {
    const [first, rest] = [eventOf(opening), others.map(eventOf)];
    const exchange =
      first.kind === 'http-request'
        ? overHttp(store, trace.id, first, rest)
        : asIfHttp(origin, opening, first, rest);
    const times = { start: first.at, firstByte: (rest[0] ?? first).at, end: (rest.at(-1) ?? first).at };
    yield separator + JSON.stringify(entryOf({ ...exchange, times }));
    separator = ',\n';
  }
  yield '\n]}}\n';
}
