import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { EnvHttpProxyAgent, request } from 'undici';
import type { EventSink } from '../traces/events';
import { networkFailure, refusalOf } from './http-errors';
import { payloadOf } from './lines';
import { type HttpRefusal, MAX_MESSAGE_BYTES, messageTooLarge } from './wire';

const MAX_REDIRECTS = 5;

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
  /** The `seq` of the message that the body holds. */
  message?: number;
  /** What the trace gets for a body that is no message. */
  recordedBody?: string;
}

export interface HttpResponse {
  /** The `seq` of its request. */
  exchange: number;
  url: URL;
  status: number;
  headers: Record<string, string>;
  /** With a repeated header, such as `Set-Cookie`, as a list. */
  receivedHeaders: Record<string, string | string[] | undefined>;
  body: Readable;
}

export type SendHttp = (request: HttpRequest) => Promise<HttpResponse>;

export function flattenHeaders(
  headers: Record<string, string | string[] | undefined>,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, [value ?? []].flat().join(', ')]),
  );
}

/** Later sets win, whatever the case of a name. */
export function mergeHeaders(
  ...sets: Array<Record<string, string | undefined> | undefined>
): Record<string, string> {
  const merged = new Map<string, [string, string]>();
  for (const [name, value] of sets.flatMap((set) => Object.entries(set ?? {})))
    if (value !== undefined) merged.set(name.toLowerCase(), [name, value]);
  return Object.fromEntries(merged.values());
}

export function discard(response: HttpResponse): void {
  response.body.on('error', () => {}).destroy();
}

export async function readBody({ body, url }: HttpResponse): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) throw messageTooLarge();
    }
  } catch (error) {
    throw networkFailure(url, error);
  }
  return Buffer.concat(chunks);
}

/** Records a body that is no message, and names the failure. */
export function refuse(trace: EventSink, response: HttpResponse, body: Buffer): HttpRefusal {
  if (body.length > 0)
    trace.record({
      kind: 'http-body',
      direction: 'to-client',
      ...payloadOf(body),
      detail: { exchange: response.exchange },
    });
  return refusalOf(response.url, response.status, response.headers, body.toString());
}

/** HTTP with every request and response head in the trace. It follows the usual proxy variables. */
export class HttpClient {
  readonly #dispatcher = new EnvHttpProxyAgent({
    // Sessions keep their own timeouts, and a stream may be quiet for hours.
    headersTimeout: 0,
    bodyTimeout: 0,
    // The trace holds HTTP/1.1 heads, and a proxy must not rewrite them or hold a stream back.
    allowH2: false,
    proxyTunnel: true,
  });

  constructor(private readonly trace: EventSink) {}

  /** Redirects are followed within the origin only, so that credentials go nowhere else. */
  readonly send: SendHttp = async (first) => {
    let response = await this.#exchange(first);
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const { status, headers, url } = response;
      const keepsMethod =
        status === 307 || status === 308 || (first.method === 'GET' && status > 300 && status < 304);
      const next = keepsMethod && headers.location ? URL.parse(headers.location, url) : null;
      if (next?.origin !== url.origin) break;
      discard(response);
      response = await this.#exchange({ ...first, url: next });
    }
    return response;
  };

  /** Leaves redirects to the caller. */
  readonly sendOnce: SendHttp = (only) => this.#exchange(only);

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  async #exchange({
    method,
    url,
    body,
    signal,
    message,
    recordedBody,
    ...given
  }: HttpRequest): Promise<HttpResponse> {
    const login =
      url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
    const headers = mergeHeaders({ Authorization: login ? `Basic ${login}` : undefined }, given.headers);
    const exchange = this.trace.record({
      kind: 'http-request',
      direction: 'to-server',
      raw: recordedBody,
      detail: { method, url: url.href, headers, message },
    });
    try {
      // The server may have closed an idle connection while this thread was busy. With the turn that undici
      // waits itself, this one makes sure of a poll, which notices that before the request is written there.
      await nextTurn();
      const response = await request(url, { method, headers, body, signal, dispatcher: this.#dispatcher });
      const head = { exchange, status: response.statusCode, headers: flattenHeaders(response.headers) };
      this.trace.record({ kind: 'http-response', direction: 'to-client', detail: head });
      return { ...head, url, receivedHeaders: response.headers, body: response.body };
    } catch (error) {
      throw networkFailure(url, error);
    }
  }
}
