import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { parseServerUrl } from '../../connections/dialer';
import { withSignIn } from '../../connections/oauth/sign-in';
import { maskConfig } from '../../credentials/masked-config';
import { LoupeError } from '../../errors';
import { foreignRequestReason, listenOnLoopback } from '../../runtime/loopback';
import type { RemoteConfig } from '../../servers/config';
import { resolveConfig } from '../../servers/environment';
import { flattenHeaders, HttpClient, mergeHeaders } from '../../wire/http-client';
import { MAX_MESSAGE_BYTES } from '../../wire/wire';
import { type RecordedServer, Recording } from '../recording';
import { type RemoteRecorderHooks, signInHostFor } from '../remote';
import { Addresses } from './addresses';
import { Exchange, endToEnd, type ProxyParts } from './exchange';
import { type Session, Sessions } from './sessions';

export interface ProxyOptions extends RemoteRecorderHooks {
  port: number;
  /** The proxy signs in with OAuth itself, since a host will not sign in to one address for another. */
  signsIn: boolean;
}

export interface Proxy {
  /** With the token, if there is one. */
  url: string;
  token: string | undefined;
  close: () => Promise<void>;
}

function refuse(reply: ServerResponse, status: number, reason: string): void {
  reply
    .writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', Connection: 'close' })
    .end(`${reason}\n`);
}

/** Nothing when it is over the limit. */
async function readRequestBody(request: IncomingMessage): Promise<Buffer | undefined> {
  if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) return undefined;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_MESSAGE_BYTES) return undefined;
  }
  return Buffer.concat(chunks);
}

async function serve(
  parts: ProxyParts,
  config: RemoteConfig,
  request: IncomingMessage,
  reply: ServerResponse,
): Promise<void> {
  const { addresses } = parts;
  const foreign = foreignRequestReason(request);
  if (foreign) return refuse(reply, 403, foreign);
  const tokenPlace = addresses.findToken(request);
  if (addresses.token && !tokenPlace)
    return refuse(
      reply,
      403,
      'This recorder adds credentials, so it needs its token. Use the whole URL that it printed.',
    );
  const body = await readRequestBody(request);
  if (!body) return refuse(reply, 413, 'The request is over 256 MiB, which is the limit.');

  const url = addresses.toServer(request.url ?? '/');
  const { host = '', expect: _, ...given } = endToEnd(flattenHeaders(request.headers));
  if (tokenPlace === 'header') delete given.authorization;
  // It was checked to be the proxy's own origin, and the proxy stands for the server.
  if (given.origin) given.origin = url.origin;
  const headers = mergeHeaders(given, config.headers);
  await new Exchange(parts, { method: request.method ?? 'GET', url, headers, body }, host, reply).run();
}

/** Any header may be a credential, whatever its name. */
function addsCredentials(config: RemoteConfig, url: URL): boolean {
  const hasHeaders = Object.keys(config.headers ?? {}).length > 0;
  return hasHeaders || url.username !== '' || maskConfig(config).credentials.length > 0;
}

/** Listens on loopback, and forwards to a Streamable HTTP or SSE server. Each client gets a trace of its own. */
export async function startProxy(
  server: RecordedServer<RemoteConfig>,
  options: ProxyOptions,
): Promise<Proxy> {
  const config = resolveConfig(server.config) as RemoteConfig;
  if (config.transport === 'ws')
    throw new LoupeError(
      'usage',
      '--listen cannot stand in for a WebSocket server.',
      'Leave it out, to serve it on stdio.',
    );
  const serverUrl = parseServerUrl(config.url);
  const recording = new Recording(server, options.warn);
  const closing = new AbortController();

  const begin = (): Session => {
    const trace = recording.begin();
    const client = new HttpClient(trace);
    const send = options.signsIn
      ? withSignIn(client.sendOnce, config, signInHostFor(trace, closing.signal, options))
      : Promise.resolve(client.sendOnce);
    return { trace, client, send };
  };
  const end = ({ trace, client }: Session): void => {
    recording.finish(trace);
    void client.close();
  };
  const addresses = new Addresses(serverUrl, options.signsIn || addsCredentials(config, serverUrl));
  const parts = { addresses, sessions: new Sessions(begin, end) };

  const running = new Set<Promise<unknown>>();
  const listener = createServer({ requestTimeout: 0, keepAliveTimeout: 60_000 }, (request, reply) => {
    const serving = serve(parts, config, request, reply).catch(() => reply.destroy());
    running.add(serving);
    void serving.then(() => running.delete(serving));
  });
  const port = await listenOnLoopback(listener, options.port);
  const close = async (): Promise<void> => {
    closing.abort();
    listener.close().closeAllConnections();
    await Promise.all(running);
    await recording.close();
  };
  return { url: addresses.entrance(`127.0.0.1:${port}`), token: addresses.token, close };
}
