import { LoupeError, toProblem } from '../errors';
import { isEventStream, readEventStream } from './event-stream';
import { mergeHeaders, readBody, refuse } from './http-client';
import type { Endpoint } from './streamable-http';
import type { Outgoing, Wire, WireContext } from './wire';

/** The HTTP+SSE transport of 2024-11-05: one stream down, and POSTs to the address that it names. */
export class LegacySseWire implements Wire {
  readonly transport = 'sse';
  readonly #closing = new AbortController();
  readonly #postUrl: Promise<URL>;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly context: WireContext,
  ) {
    this.#postUrl = new Promise((resolve, reject) => {
      this.#read(resolve).catch((error) => {
        reject(error);
        if (!this.#closing.signal.aborted) setImmediate(() => context.listener.dropped(toProblem(error)));
      });
    });
    this.#postUrl.catch(() => {});
  }

  async send({ raw, seq }: Outgoing): Promise<void> {
    const headers = mergeHeaders({ 'Content-Type': 'application/json' }, this.endpoint.headers);
    const response = await this.endpoint.send({
      method: 'POST',
      url: await this.#postUrl,
      headers,
      body: raw,
      message: seq,
      signal: this.#closing.signal,
    });
    const body = await readBody(response);
    if (response.status >= 300) throw refuse(this.context.trace, response, body);
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  async #read(onPostUrl: (url: URL) => void): Promise<never> {
    const { url, send } = this.endpoint;
    const headers = mergeHeaders({ Accept: 'text/event-stream' }, this.endpoint.headers);
    const response = await send({ method: 'GET', url, headers, signal: this.#closing.signal });
    if (!isEventStream(response)) throw refuse(this.context.trace, response, await readBody(response));
    const onEndpoint = (address: string): void => {
      const postUrl = URL.parse(address, url);
      if (postUrl?.origin !== url.origin)
        throw new LoupeError(
          'connection',
          `The server asks for messages to be sent to another origin: ${address}.`,
          'Loupe sends your headers only to the origin that you gave. Connect to that one if you trust it.',
        );
      onPostUrl(postUrl);
    };
    await readEventStream(response, this.context, { onEndpoint });
    throw new LoupeError(
      'connection',
      'The server closed its event stream.',
      'Check that it is still running.',
    );
  }
}
