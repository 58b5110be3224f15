import { once } from 'node:events';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rewriteEndpoint } from '@/lib/recorder/proxy/endpoint-rewriter';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { freePort } from '../support/processes';
import { everyStoredByte, recordedTraces, replyWith, scriptedServer, startProxy } from './support';

const STREAM = { 'Content-Type': 'text/event-stream' };
const ping = (id = 1) => JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' });

/** Unlike `fetch`, this adds nothing, decodes nothing and follows nothing. */
async function send(
  url: string,
  body?: string | Uint8Array,
  headers = {},
  method = body === undefined ? 'GET' : 'POST',
) {
  const [response] = await once(request(url, { method, headers }).end(body), 'response');
  return response as IncomingMessage;
}

const pong = () =>
  scriptedServer(({ message }, response) => replyWith(response, { id: message.id, result: {} }));

test('arbitrary bodies, statuses and chunks pass through unchanged', async () => {
  let plan = { status: 200, type: '', chunks: [] as Uint8Array[] };
  const server = await scriptedServer((_, response) => {
    response.writeHead(plan.status, { 'Content-Type': plan.type, 'Set-Cookie': ['a=1', 'b=2'] });
    for (const chunk of plan.chunks) response.write(chunk);
    response.end();
  });
  const proxy = await startProxy(testSandbox(), server.url);
  const piece = fc.oneof(
    fc.uint8Array(),
    fc.constantFrom('id: 4\nretry: 9\n', 'data: {}\r\n\r\n', ': hi\n\n').map(Buffer.from),
  );
  const plans = fc.record({
    status: fc.constantFrom(200, 202, 400, 404, 500),
    type: fc.constantFrom('application/json', 'text/event-stream', 'text/html'),
    chunks: fc.array(piece),
  });
  await fc.assert(
    fc.property(fc.uint8Array(), plans, async (body, next) => {
      plan = next;
      const response = await send(`${proxy.url}?a=%20&b`, body, { 'Mcp-Param-Zone': 'north' });
      expect(await buffer(response)).toEqual(Buffer.concat(plan.chunks));
      expect([response.statusCode, response.headers['set-cookie']]).toEqual([plan.status, ['a=1', 'b=2']]);
      expect(server.seen.at(-1)).toMatchObject({
        url: '/mcp?a=%20&b',
        body: Buffer.from(body),
        headers: { 'mcp-param-zone': 'north' },
      });
    }),
  );
});

test('the session and version headers reach the server, and DELETE ends the trace', async () => {
  const sandbox = testSandbox();
  const server = await scriptedServer(({ method, message, headers }, response) => {
    const result = {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 's', version: '1' },
    };
    if (message.method === 'initialize')
      return replyWith(response, { id: message.id, result }, { 'Mcp-Session-Id': 's-1' });
    if (headers['mcp-session-id'] !== 's-1' || headers['mcp-protocol-version'] !== '2025-06-18')
      return response.writeHead(400).end();
    if (message.id === undefined) return response.writeHead(method === 'GET' ? 405 : 202).end();
    replyWith(response, {
      id: message.id,
      result: { tools: [{ name: 't', inputSchema: { type: 'object' } }] },
    });
  });
  const proxy = await startProxy(sandbox, server.url);
  expect((await runCli(sandbox, ['list', proxy.url, '--json'])).json().tools).toHaveLength(1);
  const session = async () =>
    (await recordedTraces(sandbox)).find(
      ({ source, protocolVersion }) => source === 'recorder' && protocolVersion,
    );
  await expect.poll(session).toMatchObject({
    ending: 'closed',
    calls: [{ method: 'initialize' }, { method: 'tools/list', status: 'ok' }],
  });
});

test('a stream is passed on as it comes, and a host that leaves cancels a modern request', async () => {
  const sandbox = testSandbox();
  let open: ServerResponse | undefined;
  const server = await scriptedServer((_, response) =>
    (open = response).writeHead(200, STREAM).flushHeaders(),
  );
  const proxy = await startProxy(sandbox, server.url);
  const response = await send(proxy.url, ping(), { 'Mcp-Method': 'ping' });
  open!.write(': still here\n\n');
  expect(String(await once(response, 'data'))).toBe(': still here\n\n');
  response.destroy();
  await once(open!, 'close');
  await proxy.stop();
  expect(await recordedTraces(sandbox)).toMatchObject([{ calls: [{ status: 'cancelled' }] }]);
});

test('clients of a stateless server may use the same id at once', async () => {
  const sandbox = testSandbox();
  const waiting: ServerResponse[] = [];
  const server = await scriptedServer((_, response) => waiting.push(response));
  const proxy = await startProxy(sandbox, server.url);
  const first = send(proxy.url, ping());
  await expect.poll(() => waiting.length).toBe(1);
  const second = send(proxy.url, ping());
  await expect.poll(() => waiting.length).toBe(2);
  replyWith(waiting[0], { id: 1, error: { code: -1, message: 'no' } });
  await text(await first);
  replyWith(waiting[1], { id: 1, result: {} });
  await text(await second);
  await proxy.stop();
  expect(await recordedTraces(sandbox)).toMatchObject([{ calls: [{ status: 'error' }, { status: 'ok' }] }]);
});

test('a compressed answer passes as it is, and is recorded readable', async () => {
  const sandbox = testSandbox();
  const answer = '{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993}}';
  const server = await scriptedServer((_, response) =>
    response
      .writeHead(200, { 'Content-Type': 'application/json', 'Content-Encoding': 'gzip' })
      .end(gzipSync(answer)),
  );
  const proxy = await startProxy(sandbox, server.url);
  expect(await buffer(await send(proxy.url, ping()))).toEqual(gzipSync(answer));
  await proxy.stop();
  expect((await recordedTraces(sandbox))[0].events.at(-1)).toMatchObject({ kind: 'message', raw: answer });
});

test('a server that is down gives 502, and one that breaks off breaks the response', async () => {
  const sandbox = testSandbox();
  const down = await startProxy(sandbox, `http://127.0.0.1:${await freePort()}/mcp`);
  const refusal = await send(down.url, ping());
  expect([refusal.statusCode, await text(refusal)]).toEqual([
    502,
    expect.stringContaining('connection was refused'),
  ]);
  const server = await scriptedServer((_, response) =>
    response.writeHead(200, STREAM).write(': bye\n\n', () => response.destroy()),
  );
  const broken = await startProxy(sandbox, server.url);
  await expect(send(broken.url, ping()).then(text)).rejects.toThrow(/aborted|hang up/);
  await Promise.all([down.stop(), broken.stop()]);
  expect((await recordedTraces(sandbox)).map(({ calls }) => calls[0].status)).toEqual(['failed', 'unknown']);
});

test('a foreign Host or Origin is refused before the server hears of it', async () => {
  const server = await pong();
  const proxy = await startProxy(testSandbox(), server.url);
  for (const headers of [{ Host: 'elsewhere.test' }, { Origin: 'http://elsewhere.test' }])
    expect((await send(proxy.url, ping(), headers)).statusCode).toBe(403);
  expect(server.seen).toEqual([]);
});

test('a proxy that adds credentials needs its token, and keeps both to itself', async () => {
  const sandbox = testSandbox();
  const server = await pong();
  const proxy = await startProxy(
    sandbox,
    `${server.url}?api_key=planted-in-query`,
    '-H',
    'X-Depot-Pass: planted-in-header',
  );
  const [bare, token] = proxy.url.split('?loupe_token=');
  for (const url of [bare, `${bare}?loupe_token=wrong`])
    expect((await send(url, ping())).statusCode).toBe(403);
  expect(server.seen).toEqual([]);

  await text(await send(proxy.url, ping()));
  await text(await send(bare, ping(2), { Authorization: `Bearer ${token}` }));
  const forwarded = {
    url: '/mcp?api_key=planted-in-query',
    headers: { 'x-depot-pass': 'planted-in-header' },
  };
  expect(server.seen).toMatchObject([forwarded, forwarded]);
  expect(JSON.stringify(server.seen)).not.toContain(token);
  await proxy.stop();
  expect(await recordedTraces(sandbox)).toMatchObject([{ callCount: 2 }]);
  expect(everyStoredByte(sandbox)).not.toMatch(new RegExp(`planted-in|${token}`));
});

test("the old transport's endpoint and a redirect keep the host behind the proxy", async () => {
  const server = await scriptedServer(({ method }, response) =>
    method === 'GET'
      ? response
          .writeHead(200, STREAM)
          .end(`: hi\n\nevent: endpoint\ndata: ${server.origin}/messages?session=7\n\n`)
      : response.writeHead(307, { Location: `${server.origin}/mcp/` }).end(),
  );
  const proxy = await startProxy(testSandbox(), server.url, '-H', 'X-Zone: north');
  const { origin, search } = new URL(proxy.url);
  expect(await text(await send(proxy.url))).toBe(
    `: hi\n\nevent: endpoint\ndata: ${origin}/messages?session=7&${search.slice(1)}\n\n`,
  );
  expect((await send(proxy.url, ping())).headers.location).toBe(`${origin}/mcp/${search}`);
});

test('only the endpoint is rewritten, however the stream is cut', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.array(fc.integer({ min: 1, max: 9 }), { maxLength: 40 }),
      async (end, cuts) => {
        const streamTo = (address: string) =>
          `: 好\n\nevent: endpoint\ndata: ${address}\n\nevent: endpoint\ndata: /later\n\n`.replaceAll(
            '\n',
            end,
          );
        const bytes = Buffer.from(streamTo('/old'));
        let sent = 0;
        const chunks = [...cuts, bytes.length].map((size) => bytes.subarray(sent, (sent += size)));
        expect(await text(rewriteEndpoint(Readable.from(chunks), (address) => `/new${address}`))).toBe(
          streamTo('/new/old'),
        );
      },
    ),
  );
});
