import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import split from 'split2';
import { WebSocketServer } from 'ws';
import type { Sandbox } from './sandbox';

export interface SeenRequest {
  method: string;
  url: URL;
  headers: IncomingMessage['headers'];
  body: string;
}

/** A loopback HTTP server in this process, which keeps every request. */
export async function serveHttp(handle: (request: SeenRequest, response: ServerResponse) => unknown) {
  const requests: SeenRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method!,
      url: new URL(incoming.url!, origin),
      headers: incoming.headers,
      body: await text(incoming),
    };
    requests.push(request);
    await handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { server, origin, requests, stop };
}

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Answers as a plain 2025-06-18 server with one tool, `peek`. */
export function answerMcp({ method: verb, body }: SeenRequest, response: ServerResponse, headers = {}) {
  if (verb !== 'POST') return response.writeHead(405).end();
  const { id, method } = JSON.parse(body);
  if (id === undefined) return response.writeHead(202).end();
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'plain', version: '1' },
    },
    'tools/list': { tools: [{ name: 'peek', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'peeked' }] },
  }[method as string];
  if (result) sendJson(response, { jsonrpc: '2.0', id, result }, 200, headers);
  else
    sendJson(
      response,
      { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Not initialized' } },
      400,
    );
}

/** Puts a stdio server behind a WebSocket, one process a socket. */
export async function serveWebSocket(sandbox: Sandbox, [command, ...args]: string[]) {
  const http = await serveHttp((_request, response) => response.writeHead(426).end());
  const sockets = new WebSocketServer({ server: http.server }).on('connection', (socket) => {
    const child = spawn(command, args, { env: sandbox.env, stdio: ['pipe', 'pipe', 'ignore'] });
    child.stdout.pipe(split()).on('data', (line) => socket.send(line));
    socket.on('message', (data) => child.stdin.write(`${data}\n`)).on('close', () => child.kill());
  });
  const dropAll = () => sockets.clients.forEach((socket) => socket.terminate());
  const stop = () => {
    dropAll();
    http.stop();
  };
  return { url: http.origin.replace('http', 'ws'), dropAll, stop };
}
