import { buffer } from 'node:stream/consumers';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { WebSocket } from 'ws';
import { toProblem } from '../errors';
import { textOf } from '../traces/events';
import { flattenHeaders, refuse } from './http-client';
import { networkFailure } from './http-errors';
import { payloadOf } from './lines';
import { MAX_MESSAGE_BYTES, type Outgoing, type Wire, type WireContext } from './wire';

/** One message a frame, under the subprotocol `mcp`, as the 1.x SDK has it. */
export class WebSocketWire implements Wire {
  readonly transport = 'ws';
  readonly #socket: WebSocket;
  readonly #opened: Promise<void>;
  #isClosing = false;

  constructor(url: URL, headers: Record<string, string>, { trace, listener }: WireContext) {
    const proxy = getProxyForUrl(url.href.replace(/^ws/, 'http'));
    const exchange = trace.record({
      kind: 'http-request',
      direction: 'to-server',
      detail: { method: 'GET', url: url.href, headers },
    });
    const socket = new WebSocket(url, 'mcp', {
      headers,
      maxPayload: MAX_MESSAGE_BYTES,
      agent: proxy ? new HttpsProxyAgent(proxy) : undefined,
    });
    this.#socket = socket;
    this.#opened = new Promise((resolve, reject) => {
      const drop = (error: unknown): void => {
        reject(error);
        setImmediate(() => this.#isClosing || listener.dropped(toProblem(error)));
      };
      socket.on('open', resolve).on('error', (error) => drop(networkFailure(url, error)));
      socket.on('close', (code, reason) =>
        drop(networkFailure(url, `closed with code ${code} ${reason}`.trim())),
      );
      socket.on('upgrade', (response) => {
        trace.record({
          kind: 'http-response',
          direction: 'to-client',
          detail: { exchange, status: 101, headers: flattenHeaders(response.headers) },
        });
      });
      socket.on('unexpected-response', async (_request, response) => {
        const head = {
          exchange,
          status: response.statusCode ?? 0,
          headers: flattenHeaders(response.headers),
        };
        trace.record({ kind: 'http-response', direction: 'to-client', detail: head });
        drop(
          refuse(
            trace,
            { ...head, url, receivedHeaders: response.headers, body: response },
            await buffer(response).catch(() => Buffer.alloc(0)),
          ),
        );
      });
    });
    this.#opened.catch(() => {});
    socket.on('message', (data) => {
      const payload = payloadOf(data as Buffer);
      trace.record({ kind: 'message', direction: 'to-client', ...payload });
      listener.frame(textOf(payload));
    });
  }

  async send({ raw }: Outgoing): Promise<void> {
    await this.#opened;
    this.#socket.send(raw);
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.#socket.close(1000);
    setTimeout(() => this.#socket.terminate(), 500).unref();
  }
}
