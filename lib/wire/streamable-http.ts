import { setTimeout as sleep } from 'node:timers/promises';
import { LoupeError, toProblem } from '../errors';
import { tryParseJson } from '../json/exact';
import { messagesIn } from '../protocol/messages';
import { standardHeaders } from '../protocol/mirrored-headers';
import { isEventStream, readEventStream, type StreamPosition } from './event-stream';
import {
  discard,
  type HttpRequest,
  type HttpResponse,
  mergeHeaders,
  readBody,
  refuse,
  type SendHttp,
} from './http-client';
import { refusalOf, Unreachable } from './http-errors';
import { payloadOf } from './lines';
import { NoAnswer, type Outgoing, type Wire, type WireContext } from './wire';

const DEFAULT_RETRY_MS = 1000;
const GOODBYE_MS = 1000;

export interface Endpoint {
  url: URL;
  headers?: Record<string, string>;
  send: SendHttp;
}

export class SessionExpired extends LoupeError {
  constructor() {
    super(
      'connection',
      'The server no longer knows this session, and refused the request.',
      'Loupe opens a new session. Run the call again if you want it.',
    );
  }
}

export class StreamableHttpWire implements Wire {
  readonly transport = 'http';
  readonly #closing = new AbortController();
  #sessionId: string | undefined;
  #hasLostSession = false;
  #legacyRevision: string | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly context: WireContext,
  ) {}

  useLegacyRevision(revision: string): void {
    this.#legacyRevision = revision;
  }

  async send(outgoing: Outgoing): Promise<void> {
    const { raw, message, seq, signal } = outgoing;
    const headers = {
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
      ...standardHeaders(message),
      ...outgoing.headers,
    };
    try {
      const response = await this.#request({ method: 'POST', headers, body: raw, message: seq, signal });
      if (response.status < 300) this.#sessionId ??= response.headers['mcp-session-id'];
      await (isEventStream(response)
        ? this.#followStream(response, outgoing)
        : this.#readWhole(response, outgoing));
    } catch (error) {
      this.#dropIfGone(error);
      throw error;
    }
  }

  listen(): void {
    this.#keepListening().catch((error) => this.#dropIfGone(error));
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    if (this.#sessionId === undefined) return;
    const { url, send } = this.endpoint;
    await send({
      method: 'DELETE',
      url,
      headers: this.#headers({}),
      signal: AbortSignal.timeout(GOODBYE_MS),
    }).then(discard, () => {});
  }

  #headers(own: Record<string, string>): Record<string, string> {
    return mergeHeaders(
      { 'Mcp-Session-Id': this.#sessionId, 'MCP-Protocol-Version': this.#legacyRevision },
      own,
      this.endpoint.headers,
    );
  }

  #request(request: Omit<HttpRequest, 'url'>): Promise<HttpResponse> {
    const signal = request.signal
      ? AbortSignal.any([request.signal, this.#closing.signal])
      : this.#closing.signal;
    return this.endpoint.send({
      ...request,
      url: this.endpoint.url,
      headers: this.#headers(request.headers),
      signal,
    });
  }

  #openStream({ lastEventId }: StreamPosition): Promise<HttpResponse> {
    return this.#request({
      method: 'GET',
      headers: mergeHeaders({ Accept: 'text/event-stream', 'Last-Event-ID': lastEventId }),
    });
  }

  /** The protocol says 404, and many servers say 400. */
  #saysSessionIsGone(status: number, body: Buffer): boolean {
    return (
      (this.#sessionId !== undefined || this.#hasLostSession) &&
      (status === 404 || (status === 400 && /session/i.test(body.toString())))
    );
  }

  async #readWhole(response: HttpResponse, { isAwaited }: Outgoing): Promise<void> {
    const { trace, listener } = this.context;
    const body = await readBody(response);
    const text = new TextDecoder().decode(body);
    const holdsMessages = messagesIn(tryParseJson(text)).length > 0;
    if (holdsMessages)
      trace.record({
        kind: 'message',
        direction: 'to-client',
        ...payloadOf(body),
        detail: { exchange: response.exchange },
      });
    const refusal = holdsMessages ? undefined : refuse(trace, response, body);
    if (this.#saysSessionIsGone(response.status, body)) throw new SessionExpired();
    const isDenied = response.status === 401 || response.status === 403;
    if (holdsMessages && !isDenied) listener.frame(text);
    // After a 202, a legacy server may answer on its other stream.
    if (isAwaited ? !isAwaited() || response.status === 202 : response.status < 300) return;
    if (holdsMessages && response.status < 300)
      throw new NoAnswer('The response holds no answer to this request.');
    throw refusal ?? refusalOf(response.url, response.status, response.headers, text);
  }

  /** A legacy server may close a request's stream and expect the client to come back for the rest. */
  async #followStream(first: HttpResponse, { isAwaited = () => false }: Outgoing): Promise<void> {
    const position: StreamPosition = { retryMs: DEFAULT_RETRY_MS };
    const canResume = (): boolean => this.#legacyRevision !== undefined && position.lastEventId !== undefined;
    for (let response = first; isEventStream(response); response = await this.#openStream(position)) {
      const isDone = response === first ? undefined : () => !isAwaited();
      await readEventStream(response, this.context, { position, isDone }).catch((error) => {
        if (!canResume() || !(error instanceof NoAnswer)) throw error;
      });
      if (!isAwaited()) return;
      if (!canResume()) break;
      await sleep(position.retryMs, undefined, { signal: this.#closing.signal });
    }
    throw new NoAnswer('The server closed its response before it answered.');
  }

  async #keepListening(): Promise<void> {
    const position: StreamPosition = { retryMs: DEFAULT_RETRY_MS };
    for (let hasWorked = false; ; hasWorked = true) {
      const response = await this.#openStream(position);
      if (!isEventStream(response)) {
        const body = await readBody(response);
        if (hasWorked && this.#saysSessionIsGone(response.status, body)) throw new SessionExpired();
        return;
      }
      await readEventStream(response, this.context, { position }).catch(() => {});
      await sleep(position.retryMs, undefined, { signal: this.#closing.signal });
    }
  }

  #dropIfGone(error: unknown): void {
    if (this.#closing.signal.aborted || !(error instanceof SessionExpired || error instanceof Unreachable))
      return;
    // Other requests may be on their way with the same session, and get the same refusal.
    this.#hasLostSession = this.#hasLostSession || this.#sessionId !== undefined;
    this.#sessionId = undefined;
    // Later, so that the refused request ends as refused and not as one of those left unanswered.
    setImmediate(() => this.context.listener.dropped(toProblem(error)));
  }
}
