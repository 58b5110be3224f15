import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import { META } from '@/lib/protocol/revisions';
import { runCli } from '../support/cli';
import { serveWebSocket } from '../support/http-servers';
import { forThisTest, testSandbox } from '../support/per-test';
import { freePort } from '../support/processes';
import { testServer } from '../support/servers';
import { hostOf, recordedTraces, replyWith, scriptedServer, startRecorder } from './support';

const _meta = { [META.protocolVersion]: '2026-07-28', [META.clientCapabilities]: {} };

/** Knows only the session that it gave out last, until it is told to forget that too. */
async function legacyServer() {
  const state = { session: 0, isForgotten: false };
  const server = await scriptedServer(({ method, message: { id, ...message }, headers }, response) => {
    if (message.method === 'initialize') {
      state.isForgotten = false;
      return replyWith(
        response,
        { id, result: { protocolVersion: '2025-06-18' } },
        { 'Mcp-Session-Id': `s-${++state.session}` },
      );
    }
    if (state.isForgotten || headers['mcp-session-id'] !== `s-${state.session}`)
      return replyWith(
        response,
        { id: null, error: { code: -32001, message: 'Session not found' } },
        {},
        404,
      );
    if (id === undefined) return response.writeHead(method === 'GET' ? 405 : 202).end();
    response.writeHead(200, { 'Content-Type': 'application/json' });
    response.end(`{\r\n  "jsonrpc": "2.0", "id": ${id},\n  "result": {"big": 9007199254740993}\n}\n`);
  });
  return { ...server, state };
}

test('piped messages go in order with the session, the version and the headers, and all are answered', async () => {
  const server = await legacyServer();
  const input =
    '{"id":1,"method":"initialize"}\n{"method":"notifications/initialized"}\n\n{"id":2,"method":"ping"}';
  const args = [
    '--url-env',
    'ADDRESS',
    '--bearer-env',
    'LOGIN',
    '--header-env',
    'X-Zone=ZONE',
    '--header-env',
    'X-None=UNSET',
    '-H',
    'X-Depot: 4',
  ];
  const env = { ADDRESS: server.url, LOGIN: 'dummy-login', ZONE: 'north' };
  const { stdout, stderr, code } = await runCli(testSandbox(), ['record', ...args], { input, env });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout.split('\n')).toEqual([
    expect.stringContaining('2025-06-18'),
    expect.stringMatching(/^\{.*9007199254740993.*\}$/),
    '',
  ]);
  const sent = server.seen.filter(({ method }) => method !== 'GET');
  expect(sent.map(({ method, message }) => message.method ?? method)).toEqual([
    'initialize',
    'notifications/initialized',
    'ping',
    'DELETE',
  ]);
  for (const { headers } of sent.slice(1)) {
    expect(headers).toMatchObject({ 'mcp-session-id': 's-1', 'mcp-protocol-version': '2025-06-18' });
    expect(headers).toMatchObject({ authorization: 'Bearer dummy-login', 'x-zone': 'north', 'x-depot': '4' });
    expect(headers).not.toHaveProperty('x-none');
  }
});

test('a session that the server forgot is opened anew, unseen by the host', async () => {
  const sandbox = testSandbox();
  const server = await legacyServer();
  const host = hostOf(startRecorder(sandbox, [server.url]));
  await host.ask('initialize');
  server.state.isForgotten = true;
  for (const id of [7, 8]) host.send({ id, method: 'ping' });
  const answers = [await host.next(), await host.next()];
  expect(
    answers
      .filter(({ result }) => result)
      .map(({ id }) => id)
      .toSorted(),
  ).toEqual([7, 8]);
  expect(server.state.session).toBe(2);
  await host.hangUp();
  expect(await recordedTraces(sandbox)).toMatchObject([{ callCount: 4, errorCount: 0 }]);
});

test('arguments are mirrored in headers, even for a tool that the host never listed here', async () => {
  const inputSchema = {
    type: 'object',
    properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
  };
  const server = await scriptedServer(({ message: { id, method }, headers }, response) => {
    if (method === 'tools/list')
      return replyWith(response, { id, result: { tools: [{ name: 'ship', inputSchema }] } });
    if (!headers['mcp-param-region'])
      return replyWith(response, { id, error: { code: -32020, message: 'Mismatch' } }, {}, 400);
    replyWith(response, { id, result: { to: headers['mcp-param-region'], name: headers['mcp-name'] } });
  });
  const host = hostOf(startRecorder(testSandbox(), [server.url]));
  for (const [id, region] of ['east', 'west'].entries()) {
    host.send({ id, method: 'tools/call', params: { name: 'ship', arguments: { region }, _meta } });
    expect(await host.next()).toMatchObject({ id, result: { to: region, name: 'ship' } });
  }
  expect(server.seen.map(({ message }) => message.method)).toEqual([
    'tools/call',
    'tools/list',
    'tools/call',
    'tools/call',
  ]);
});

test('a modern request is cancelled by closing its response', async () => {
  const sandbox = testSandbox();
  let open: ServerResponse | undefined;
  const server = await scriptedServer((_, response) => (open = response));
  const host = hostOf(startRecorder(sandbox, [server.url]));
  host.send({ id: 1, method: 'tools/call', params: { name: 'slow', _meta } });
  await expect.poll(() => open).toBeDefined();
  host.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  await once(open!, 'close');
  await host.hangUp();
  expect(server.seen).toHaveLength(1);
  expect(await recordedTraces(sandbox)).toMatchObject([{ calls: [{ status: 'cancelled' }] }]);
});

test('a server that cannot be reached gives the host an error that says why', async () => {
  const sandbox = testSandbox();
  const host = hostOf(startRecorder(sandbox, [`http://127.0.0.1:${await freePort()}/mcp`]));
  for (const _ of [1, 2])
    expect((await host.ask('initialize')).error).toEqual({
      code: -32603,
      message: expect.stringContaining('connection was refused'),
    });
  await host.hangUp();
  expect(await recordedTraces(sandbox)).toMatchObject([
    { calls: [{ status: 'failed' }, { status: 'failed' }] },
  ]);
});

test('SIGTERM loses nothing, even when the server will not answer the goodbye', async () => {
  const sandbox = testSandbox();
  const server = await scriptedServer(
    ({ message: { id } }, response) =>
      id && replyWith(response, { id, result: {} }, { 'Mcp-Session-Id': 's' }),
  );
  const child = startRecorder(sandbox, [server.url]);
  await hostOf(child).ask('initialize');
  child.kill('SIGTERM');
  await once(child, 'exit');
  expect(await recordedTraces(sandbox)).toMatchObject([{ ending: 'closed', calls: [{ status: 'ok' }] }]);
});

test('a WebSocket server is bridged too, and greeted again after a drop', async () => {
  const sandbox = testSandbox();
  const server = await forThisTest(serveWebSocket(sandbox, testServer('load')));
  const host = hostOf(startRecorder(sandbox, [server.url]));
  await host.ask('initialize');
  server.dropAll();
  // A call that was under way when it dropped gets an error, and is not sent again.
  const echo = async () => (await host.call('echo', { message: 'again' })).result?.content[0].text;
  await expect.poll(echo).toBe('ECHO:again');
  await host.hangUp();
  const [{ calls }] = await recordedTraces(sandbox);
  expect(calls.filter(({ method }) => method === 'initialize')).toHaveLength(2);
});
