import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import split from 'split2';
import { onTestFinished } from 'vitest';
import { eventOf } from '@/lib/traces/events';
import { iterateCalls } from '@/prisma-free-db/calls';
import { openDatabase } from '@/prisma-free-db/database';
import { iterateEvents } from '@/prisma-free-db/events';
import { listTraces } from '@/prisma-free-db/traces';
import { runCli, spawnCli } from '../support/cli';
import { stop, waitForOutput } from '../support/processes';
import type { Sandbox } from '../support/sandbox';

export function script(source: string) {
  return [process.execPath, '-e', source];
}

/** Sends back what it gets. */
export const mirror = script('process.stdin.pipe(process.stdout)');

export function startRecorder(sandbox: Sandbox, args: string[], env: Record<string, string> = {}) {
  const child = spawnCli(sandbox, ['record', ...args], env);
  child.stdin.on('error', () => {});
  onTestFinished(() => stop(child, 'SIGKILL'));
  return child;
}

export async function startProxy(sandbox: Sandbox, url: string, ...args: string[]) {
  const child = startRecorder(sandbox, [url, '--listen', '0', ...args]);
  return { url: await waitForOutput(child, /http:\S+(?=\n)/), stop: () => stop(child) };
}

/** Plays a host on a process's stdio. */
export function hostOf(child: ChildProcess) {
  const lines = child.stdout!.pipe(split())[Symbol.asyncIterator]();
  let lastId = 0;
  const send = (message: object) => child.stdin!.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = async (method: string, params?: object) => {
    const id = ++lastId;
    send({ id, method, params });
    for (;;) {
      const message = await next();
      if (message.id === id && !message.method) return message;
    }
  };
  const hangUp = async () => {
    child.stdin!.end();
    return (await once(child, 'close'))[0];
  };
  const call = (name: string, args: object = {}) => ask('tools/call', { name, arguments: args });
  return { send, next, ask, call, hangUp };
}

export function openSandboxStore(sandbox: Sandbox) {
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  onTestFinished(() => void store.close());
  return store;
}

/** What is in the store right now, oldest first. */
export function storedTraces(sandbox: Sandbox) {
  if (!existsSync(join(sandbox.data, 'loupe.db'))) return [];
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  const traces = listTraces(store, { limit: 1000 }).map((trace) => ({
    ...trace,
    events: Array.from(iterateEvents(store, trace.id), eventOf),
    calls: [...iterateCalls(store, trace.id)],
  }));
  store.close();
  return traces.toSorted((a, b) => a.startedAt - b.startedAt);
}

/** What a user sees next: any command takes in what a writer left behind. */
export async function recordedTraces(sandbox: Sandbox) {
  await runCli(sandbox, ['traces', 'list']);
  return storedTraces(sandbox);
}

export function spoolsOf(sandbox: Sandbox) {
  const folder = join(sandbox.data, 'spool');
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export function everyStoredByte(sandbox: Sandbox) {
  return readdirSync(sandbox.data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('');
}

export interface SeenRequest extends Pick<IncomingMessage, 'method' | 'url' | 'headers'> {
  body: Buffer;
  message: { id?: number | string; method?: string; params?: Record<string, never> };
}

function messageIn(body: Buffer) {
  try {
    return JSON.parse(body.toString());
  } catch {
    return {};
  }
}

/** An HTTP server that does as a test says, and keeps what it was sent. */
export async function scriptedServer(answer: (request: SeenRequest, response: ServerResponse) => unknown) {
  const seen: SeenRequest[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request);
    seen.push({ method, url, headers, body, message: messageIn(body) });
    answer(seen.at(-1)!, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/mcp`, seen };
}

export function replyWith(response: ServerResponse, message: object, headers = {}, status = 200) {
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers });
  response.end(JSON.stringify({ jsonrpc: '2.0', ...message }));
}
