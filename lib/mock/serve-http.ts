import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { stringifyJson, tryParseJson } from '../json/exact';
import { asNumber, asString, type JsonValue, valueAt } from '../json/value';
import {
  HEADER_MISMATCH,
  METHOD_NOT_FOUND,
  MISSING_CAPABILITY,
  messagesIn,
  roleOf,
  UNSUPPORTED_VERSION,
} from '../protocol/messages';
import { standardHeaders } from '../protocol/mirrored-headers';
import { foreignRequestReason, listenOnLoopback } from '../runtime/loopback';
import { MAX_MESSAGE_BYTES } from '../wire/wire';
import { answerFrame, refusal } from './frames';
import type { MockServer } from './mock-server';
import { Peer } from './peer';
import { keepNewest } from './showing';

const SERVER_ERROR = -32000;
const MODERN_STATUSES = new Map([
  [METHOD_NOT_FOUND, 404],
  [MISSING_CAPABILITY, 400],
  [UNSUPPORTED_VERSION, 400],
]);

export interface MockListener {
  url: string;
  closed: Promise<void>;
}

function sendJson(response: ServerResponse, status: number, body: JsonValue): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(stringifyJson(body));
}

/** The response becomes an event stream as soon as more than one message has to go out. */
function sendEvent(response: ServerResponse, message: JsonValue): void {
  if (response.writableEnded) return;
  if (!response.headersSent)
    response.writeHead(200, {
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-cache',
      'X-Accel-Buffering': 'no',
    });
  response.write(`event: message\ndata: ${stringifyJson(message)}\n\n`);
}

class Endpoint {
  readonly #sessions = new Map<string, Peer>();
  readonly #sessionless = new Peer();
  /** A legacy session's GET stream, which carries what is said after a request has been answered. */
  readonly #streams = new WeakMap<Peer, ServerResponse>();

  constructor(private readonly mock: MockServer) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sessionId = asString(request.headers['mcp-session-id']);
    const session = this.#sessions.get(sessionId ?? '');
    if (sessionId && !session)
      return sendJson(response, 404, refusal(SERVER_ERROR, 'There is no such session.'));
    if (request.method === 'POST') return this.#post(request, response, session);
    if (request.method === 'GET' && session) {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
      this.#streams.set(session, response);
    } else if (request.method === 'DELETE' && session) {
      this.#sessions.delete(sessionId ?? '');
      this.#streams.get(session)?.end();
      this.mock.stop(session);
      response.end();
    } else response.writeHead(405, { Allow: 'POST' }).end();
  }

  async #post(request: IncomingMessage, response: ServerResponse, session: Peer | undefined): Promise<void> {
    if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES)
      return sendJson(response, 413, refusal(SERVER_ERROR, 'The message is over the limit of 256 MiB.'));
    const frame = tryParseJson(await text(request));
    const mirrored = Object.entries(roleOf(frame) === 'request' ? standardHeaders(frame) : {});
    const wrong = mirrored.find(([name, value]) => request.headers[name.toLowerCase()] !== value);
    if (wrong)
      return sendJson(
        response,
        400,
        refusal(HEADER_MISMATCH, `The ${wrong[0]} header must be ${wrong[1]}.`, valueAt(frame, 'id')),
      );
    const isModern = mirrored.length > 0;
    const peer =
      valueAt(frame, 'method') === 'initialize'
        ? this.#openSession(response)
        : (session ?? this.#sessionless);
    const stopping = new AbortController();
    // Only in the modern era is a closed response a cancellation.
    if (isModern) response.on('close', () => response.writableEnded || stopping.abort());
    const send = (message: JsonValue): void =>
      sendEvent(response.writableEnded ? (this.#streams.get(peer) ?? response) : response, message);
    const answer = await answerFrame(this.mock, frame, peer, send, stopping);
    if (answer === undefined) return void (response.headersSent ? response : response.writeHead(202)).end();
    if (response.headersSent) {
      sendEvent(response, answer);
      return void response.end();
    }
    const errorStatus = isModern
      ? MODERN_STATUSES.get(asNumber(valueAt(answer, 'error', 'code')) ?? 0)
      : undefined;
    sendJson(response, messagesIn(frame).length === 0 ? 400 : (errorStatus ?? 200), answer);
  }

  #openSession(response: ServerResponse): Peer {
    const [id, peer] = [randomUUID(), new Peer()];
    keepNewest(this.#sessions, id, peer);
    response.setHeader('Mcp-Session-Id', id);
    return peer;
  }
}

/** Serves Streamable HTTP on loopback. With a `secret`, only the path that ends in it is served. */
export async function serveOnHttp(mock: MockServer, port: number, secret?: string): Promise<MockListener> {
  const path = secret ? `/mcp/${secret}` : '/mcp';
  const endpoint = new Endpoint(mock);
  const server = createServer((request, response) => {
    const reason = foreignRequestReason(request);
    const asked = request.url?.split('?')[0];
    if (reason) sendJson(response, 403, refusal(SERVER_ERROR, reason));
    else if (asked !== path && (secret || asked !== '/')) response.writeHead(404).end();
    else endpoint.handle(request, response).catch(() => response.destroy());
  });
  return {
    url: `http://127.0.0.1:${await listenOnLoopback(server, port)}${path}`,
    closed: new Promise((resolve) => server.on('close', resolve)),
  };
}
