import type { EventRow } from '@/prisma-free-db/events';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { idKey, type Role, roleOf } from '../../protocol/messages';
import { isModern, META } from '../../protocol/revisions';
import type { EventDetail } from '../events';

// An HTTP request comes just after the message that it carries, but its response can stream for long.
const RECENT_MESSAGES = 100;
const RECENT_EXCHANGES = 5000;

export interface ClientMessage {
  seq: number;
  role: Role;
  id: JsonValue | undefined;
  /** Empty for a response. */
  method: string;
  params: JsonValue | undefined;
  /** The revision that the message itself names, as modern requests do. */
  revision?: string;
  cancelledAt?: number;
  isAnswered?: boolean;
}

export interface Exchange {
  method?: string;
  /** What was posted. */
  body?: ClientMessage;
  hasSession: boolean;
  wantsStream: boolean;
  status?: number;
}

export interface ServerMessage {
  at: number;
  role: Role;
  message: JsonObject;
  /** For a response, its request's method. */
  method: string;
  params: JsonValue | undefined;
  result: JsonValue | undefined;
  /** The pending request that a response answers. */
  request?: ClientMessage;
  /** The request on whose HTTP response the message came. */
  carrier?: ClientMessage;
  /** Whether the rules of 2026-07-28 apply to it. */
  isModern: boolean;
}

function remember<Value>(map: Map<number, Value>, limit: number, seq: number, value: Value): void {
  map.set(seq, value);
  if (map.size > 2 * limit) for (const old of [...map.keys()].slice(0, limit)) map.delete(old);
}

/** Entries under a key that a careless client may use for several at once. */
class Queues {
  readonly #queues = new Map<string, ClientMessage[]>();

  get(key: JsonValue | undefined): ClientMessage[] {
    return this.#queues.get(idKey(key)) ?? [];
  }

  add(key: JsonValue | undefined, request: ClientMessage): void {
    this.#queues.set(idKey(key), [...this.get(key).slice(-100), request]);
  }

  remove(key: JsonValue | undefined, request: ClientMessage): void {
    const rest = this.get(key).filter((other) => other !== request);
    if (rest.length > 0) this.#queues.set(idKey(key), rest);
    else this.#queues.delete(idKey(key));
  }
}

export function metaOf(params: JsonValue | undefined, key: string): JsonValue | undefined {
  return valueAt(params, '_meta', key);
}

export function headerOf(detail: EventDetail | undefined, name: string): string | undefined {
  return Object.entries(detail?.headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** What both sides have agreed so far, and what is waiting. Unknown things stay undefined, and are not judged. */
export class Conversation {
  revision: string | undefined;
  serverCapabilities: JsonObject | undefined;
  legacyClientCapabilities: JsonObject | undefined;
  /** Between `initialize` and `notifications/initialized`. */
  isOpening = false;
  /** Events went unrecorded, so a request may be missing. */
  hasGap = false;
  /** The server uses the HTTP+SSE transport of 2024. */
  isOldSse = false;
  pendingWithLogLevel = 0;
  readonly pending = new Queues();
  readonly byProgressToken = new Queues();

  readonly #sent = new Map<number, ClientMessage>();
  readonly #exchanges = new Map<number, Exchange>();

  exchange(detail: EventDetail | undefined): Exchange | undefined {
    return this.#exchanges.get(detail?.exchange ?? 0);
  }

  isModernRequest(request: ClientMessage | undefined): boolean {
    // A legacy server may refuse the probe any way it likes.
    return isModern(request?.revision) && (request?.method !== 'server/discover' || isModern(this.revision));
  }

  onOtherEvent(event: EventRow, detail: EventDetail = {}): void {
    if (event.kind === 'http-request')
      remember(this.#exchanges, RECENT_EXCHANGES, event.seq, {
        method: detail.method,
        body: this.#sent.get(detail.message ?? 0),
        hasSession: headerOf(detail, 'mcp-session-id') !== undefined,
        wantsStream: headerOf(detail, 'accept')?.includes('text/event-stream') ?? false,
      });
    const exchange = this.exchange(detail);
    if (event.kind === 'http-response' && exchange) exchange.status = detail.status;
    if (event.kind === 'http-body' && event.raw?.startsWith('event: endpoint')) this.isOldSse = true;
    if (event.kind === 'note' && event.raw?.startsWith('Gap:')) this.hasGap = true;
  }

  onClientMessage(message: JsonObject, { seq, at }: EventRow): ClientMessage {
    const { id, params } = message;
    const method = asString(message.method) ?? '';
    const revision = asString(metaOf(params, META.protocolVersion));
    const sent: ClientMessage = { seq, role: roleOf(message), id, method, params, revision };
    if (this.#sent.get(seq)?.role !== 'request') remember(this.#sent, RECENT_MESSAGES, seq, sent);

    if (method === 'initialize') {
      this.legacyClientCapabilities = asObject(valueAt(params, 'capabilities'));
      this.isOpening = true;
    }
    if (method === 'notifications/initialized') this.isOpening = false;
    if (method === 'notifications/cancelled')
      for (const request of this.pending.get(valueAt(params, 'requestId'))) request.cancelledAt ??= at;
    if (sent.role !== 'request') return sent;

    if (revision !== undefined && method !== 'server/discover') this.revision ??= revision;
    this.pending.add(id, sent);
    const token = metaOf(params, 'progressToken');
    if (token !== undefined) this.byProgressToken.add(token, sent);
    if (metaOf(params, META.logLevel) !== undefined) this.pendingWithLogLevel++;
    return sent;
  }

  /** Places a server's message. Call `afterServerMessage` once it has been judged. */
  onServerMessage(message: JsonObject, event: EventRow, detail?: EventDetail): ServerMessage {
    const role = roleOf(message);
    const body = this.exchange(detail)?.body;
    const carrier = body?.role === 'request' ? body : undefined;
    const waiting = message.method === undefined ? this.pending.get(message.id) : [];
    // An id is used again after a refusal or a reconnection, so the newest request is the one that is meant.
    const request = waiting.find((one) => one === carrier) ?? waiting.at(-1);
    const { params, result } = message;
    if (request && role === 'result') this.#learnFrom(request, result);
    const about = request ?? carrier;
    return {
      at: event.at,
      role,
      message,
      method: asString(message.method) ?? request?.method ?? '',
      params,
      result,
      request,
      carrier,
      isModern: isModern(this.revision) && (about === undefined || this.isModernRequest(about)),
    };
  }

  afterServerMessage({ request }: ServerMessage): void {
    if (!request) return;
    this.pending.remove(request.id, request);
    this.byProgressToken.remove(metaOf(request.params, 'progressToken'), request);
    if (metaOf(request.params, META.logLevel) !== undefined) this.pendingWithLogLevel--;
    // Its arguments may be large, and it stays in reach of HTTP events for a while.
    Object.assign(request, { isAnswered: true, params: undefined });
  }

  #learnFrom({ method, revision }: ClientMessage, result: JsonValue | undefined): void {
    const isDiscovery = method === 'server/discover' && valueAt(result, 'supportedVersions') !== undefined;
    if (method === 'initialize') this.revision = asString(valueAt(result, 'protocolVersion'));
    else if (isDiscovery) this.revision = revision ?? this.revision;
    else return;
    this.serverCapabilities = asObject(valueAt(result, 'capabilities'));
  }
}
