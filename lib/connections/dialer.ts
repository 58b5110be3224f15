import { LoupeError } from '../errors';
import type { RemoteConfig, ServerConfig } from '../servers/config';
import type { EventSink } from '../traces/events';
import type { HttpClient } from '../wire/http-client';
import type { Endpoint } from '../wire/streamable-http';
import type { Wire, WireListener } from '../wire/wire';
import type { SignInHost } from './oauth/sign-in';

export function parseServerUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol))
    throw new LoupeError(
      'invalid-input',
      `${text} is not a server's URL.`,
      'It must start with http://, https://, ws:// or wss://.',
    );
  return url;
}

/** Opens wires to one server. Each transport's code loads on first use, which keeps the CLI quick. */
export class Dialer {
  #http: HttpClient | undefined;
  #endpoint: Endpoint | undefined;

  constructor(
    private readonly config: ServerConfig,
    private readonly trace: EventSink,
    private readonly signIn: SignInHost,
  ) {}

  async dial(transport: Wire['transport'], listener: WireListener): Promise<Wire> {
    const { config } = this;
    const context = { trace: this.trace, listener };
    if (config.transport === 'stdio') return (await import('../wire/stdio')).StdioWire.open(config, context);
    if (transport === 'ws')
      return new (await import('../wire/websocket')).WebSocketWire(
        parseServerUrl(config.url),
        config.headers ?? {},
        context,
      );
    this.#endpoint ??= await this.#openEndpoint(config);
    if (transport === 'sse')
      return new (await import('../wire/legacy-sse')).LegacySseWire(this.#endpoint, context);
    return new (await import('../wire/streamable-http')).StreamableHttpWire(this.#endpoint, context);
  }

  async close(): Promise<void> {
    await this.#http?.close();
  }

  async #openEndpoint(config: RemoteConfig): Promise<Endpoint> {
    const [{ HttpClient }, { withSignIn }] = await Promise.all([
      import('../wire/http-client'),
      import('./oauth/sign-in'),
    ]);
    this.#http = new HttpClient(this.trace);
    return {
      url: parseServerUrl(config.url),
      headers: config.headers,
      send: await withSignIn(this.#http.send, config, this.signIn),
    };
  }
}
