import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { maskConfig } from '../../credentials/masked-config';
import { toProblem } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { asObject, valueAt } from '../../json/value';
import { idKey, roleOf } from '../../protocol/messages';
import type { EventDetail } from '../../traces/events';
import { isEventStream } from '../../wire/event-stream';
import type { HttpResponse } from '../../wire/http-client';
import { networkFailure } from '../../wire/http-errors';
import { payloadOf } from '../../wire/lines';
import { NoAnswer } from '../../wire/wire';
import type { Addresses } from './addresses';
import { BodyTap } from './body-tap';
import { rewriteEndpoint } from './endpoint-rewriter';
import {
  type Arrival,
  agentKey,
  endpointKey,
  mayOpenOldStream,
  type Session,
  type Sessions,
  sessionKey,
} from './sessions';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-\w+|te|trailer|transfer-encoding|upgrade)$/;

/** The headers that are about the message, and not about one connection that carries it. */
export function endToEnd<Value>(headers: Record<string, Value>): Record<string, Value> {
  const named = String(headers.connection).toLowerCase().split(/ *, */);
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name) && !named.includes(name)),
  );
}

export interface ProxyParts {
  addresses: Addresses;
  sessions: Sessions;
}

/** One request and its response, forwarded as they are and recorded from a copy. */
export class Exchange {
  readonly #session: Session;
  readonly #isGreeting: boolean;
  readonly #hostLeft = new AbortController();
  #message: number | undefined;
  #tap: BodyTap | undefined;

  /** `arrival` is the request as the server is to get it, and `host` is how the host names the proxy. */
  constructor(
    private readonly parts: ProxyParts,
    private readonly arrival: Arrival,
    private readonly host: string,
    private readonly reply: ServerResponse,
  ) {
    ({ session: this.#session, isGreeting: this.#isGreeting } = parts.sessions.enter(arrival));
    reply.on('close', () => reply.writableFinished || reply.errored || this.#hostLeft.abort());
  }

  async run(): Promise<void> {
    try {
      const response = await this.#send();
      this.#followSession(response);
      await this.#relay(response);
      if (response.status >= 400)
        this.#noteUnanswered('failed', `The server answered HTTP ${response.status}.`);
      else if (isEventStream(response) && this.#isModern())
        this.#noteUnanswered('unknown', 'The server closed its response before it answered.');
    } catch (error) {
      this.#fail(error);
    } finally {
      if (mayOpenOldStream(this.arrival)) this.parts.sessions.release(this.#session);
      this.parts.sessions.leave(this.#session);
    }
  }

  #isModern(): boolean {
    return this.arrival.headers['mcp-method'] !== undefined;
  }

  async #send(): Promise<HttpResponse> {
    const { method, url, body } = this.arrival;
    const { trace, send } = this.#session;
    // The old transport's first event must be readable to be rewritten.
    const { 'accept-encoding': _, ...uncompressed } = this.arrival.headers;
    const headers = mayOpenOldStream(this.arrival) ? uncompressed : this.arrival.headers;
    // The body is recorded before the headers, and may repeat a credential in them.
    const ownHeaders = Object.fromEntries(
      Object.entries(headers).filter(([name]) => !name.startsWith('mcp-')),
    );
    trace.conceal(maskConfig({ transport: 'http', url: url.href, headers: ownHeaders }).credentials);
    if (body.length > 0)
      this.#message = trace.record({ kind: 'message', direction: 'to-server', ...payloadOf(body) });
    const { signal } = this.#hostLeft;
    return (await send)({
      method,
      url,
      headers,
      body: body.length > 0 ? body : undefined,
      signal,
      message: this.#message,
    });
  }

  #followSession({ status, headers }: HttpResponse): void {
    const { sessions } = this.parts;
    const id = headers['mcp-session-id'];
    if (this.#isGreeting && status < 300)
      sessions.bind(id ? sessionKey(id) : agentKey(this.arrival.headers), this.#session);
    const { method, headers: sent } = this.arrival;
    const hasExpired = method === 'POST' && status === 404 && sent['mcp-session-id'] !== undefined;
    if (hasExpired || (method === 'DELETE' && status < 300)) sessions.release(this.#session);
  }

  async #relay(response: HttpResponse): Promise<void> {
    const { addresses, sessions } = this.parts;
    const toHost = (address: string): string => addresses.toHost(address, response.url, this.host);
    const headers = endToEnd(response.receivedHeaders);
    if (response.headers.location) headers.location = toHost(response.headers.location);
    const tap = (this.#tap = new BodyTap(response, this.#session.trace));
    let body = tap.observe(response.body);
    if (mayOpenOldStream(this.arrival) && isEventStream(response)) {
      delete headers['content-length'];
      body = rewriteEndpoint(body, (address) => {
        const endpoint = URL.parse(address, response.url);
        if (endpoint)
          sessions.bind(endpointKey(addresses.toServer(endpoint.pathname + endpoint.search)), this.#session);
        return toHost(address);
      });
    }
    try {
      this.reply.sendDate = false;
      this.reply.writeHead(response.status, headers);
      if (headers['content-length'] === undefined) this.reply.flushHeaders();
      await pipeline(body, this.reply);
    } finally {
      response.body.on('error', () => {}).destroy();
      await tap.end();
    }
  }

  #fail(error: unknown): void {
    if (this.#hostLeft.signal.aborted) {
      // In the legacy revisions, a dropped stream is no cancellation: the answer may yet come on another.
      if (this.#isModern())
        this.#noteUnanswered('cancelled', 'The host closed the response, which cancels the request.');
      return;
    }
    const failure = networkFailure(this.arrival.url, error);
    const { message, hint = '' } = toProblem(failure);
    this.#noteUnanswered(failure instanceof NoAnswer ? 'unknown' : 'failed', message);
    if (this.reply.headersSent) this.reply.destroy();
    else
      this.reply.writeHead(502, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${message} ${hint}\n`);
  }

  /** Says how the request ended, unless its response did. */
  #noteUnanswered(outcome: EventDetail['outcome'], raw: string): void {
    const request = tryParseJson(this.arrival.body.toString());
    if (roleOf(request) !== 'request') return;
    const last = asObject(tryParseJson(this.#tap?.lastFrame ?? ''));
    if (last && last.method === undefined && idKey(last.id) === idKey(valueAt(request, 'id'))) return;
    const isExpected = outcome === 'cancelled' || valueAt(request, 'method') === 'server/discover';
    const level = isExpected ? 'info' : 'error';
    this.#session.trace.record({ kind: 'note', raw, detail: { level, message: this.#message, outcome } });
  }
}
