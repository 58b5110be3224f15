import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { answerMcp, type SeenRequest, serveHttp, serveWebSocket } from '../support/http-servers';
import { forThisTest, testSandbox } from '../support/per-test';
import { freePort } from '../support/processes';
import { demoServer, startHttpDemo, startHttpEverything, testServer } from '../support/servers';
import { databaseBytes, storedTrace } from '../support/stored';

const bodiesWith = (requests: SeenRequest[], text: string) =>
  requests.filter(({ body }) => body.includes(text));

describe('transports', () => {
  test('Streamable HTTP is spoken in the era that the server has', async () => {
    const sandbox = testSandbox();
    const [modern, legacy] = await Promise.all([
      forThisTest(startHttpDemo(sandbox, '--modern-only')),
      forThisTest(startHttpEverything(sandbox, 'streamableHttp')),
    ]);
    expect((await runCli(sandbox, ['info', '--json', modern.url])).json()).toMatchObject({
      transport: 'http',
      revision: '2026-07-28',
    });
    expect((await runCli(sandbox, ['info', '--json', legacy.url])).json()).toMatchObject({
      transport: 'http',
      revision: '2025-11-25',
    });
    expect(
      (await runCli(sandbox, ['call', 'export_sales', '-a', '{"seconds":0.2}', modern.url])).stdout,
    ).toContain('ORD-1001');
  });

  test('an HTTP+SSE server is found by falling back, and named as deprecated', async () => {
    const sandbox = testSandbox();
    const { url } = await forThisTest(startHttpEverything(sandbox, 'sse'));
    const info = (await runCli(sandbox, ['info', '--json', url])).json();
    expect(info.transport).toBe('sse');
    expect(info.deprecations[0].replacement).toBe('Streamable HTTP');
  });

  test.each([
    ['2026-07-28', demoServer],
    ['2025-11-25', testServer('sdk1')],
    ['2025-11-25', testServer('awkward', 'plain')],
  ])('WebSocket carries %s', async (revision, command) => {
    const sandbox = testSandbox();
    const { url } = await forThisTest(serveWebSocket(sandbox, command));
    expect((await runCli(sandbox, ['info', '--json', url])).json()).toMatchObject({
      transport: 'ws',
      revision,
    });
  });
});

test('custom headers, the session id and the version go on every request', async () => {
  const sandbox = testSandbox();
  const { origin, requests } = await forThisTest(
    serveHttp((request, response) => answerMcp(request, response, { 'Mcp-Session-Id': 's-1' })),
  );
  await runCli(sandbox, [
    'list',
    origin,
    '-H',
    'X-Depot-Pass: dummy-1',
    '-H',
    'X-Depot-Zone: ${ZONE:-north}',
  ]);
  expect(requests.map(({ headers }) => `${headers['x-depot-pass']} ${headers['x-depot-zone']}`)).toEqual(
    requests.map(() => 'dummy-1 north'),
  );
  const later = requests.slice(2);
  expect(later.at(-1)?.method).toBe('DELETE');
  for (const { headers } of later)
    expect(headers).toMatchObject({ 'mcp-session-id': 's-1', 'mcp-protocol-version': '2025-06-18' });
  expect(databaseBytes(sandbox)).not.toContain('dummy-1');
});

test('a redirect is followed within the origin, and not beyond', async () => {
  const sandbox = testSandbox();
  const elsewhere = await forThisTest(serveHttp(answerMcp));
  const moves: Record<string, string> = { '/near': '/mcp', '/far': elsewhere.origin };
  const { origin } = await forThisTest(
    serveHttp((request, response) => {
      const location = moves[request.url.pathname];
      return location ? response.writeHead(307, { location }).end() : answerMcp(request, response);
    }),
  );
  expect((await runCli(sandbox, ['call', 'peek', `${origin}/near`])).stdout).toBe('peeked\n');
  expect((await runCli(sandbox, ['list', `${origin}/far`])).stderr).toContain(`moved to ${elsewhere.origin}`);
  expect(elsewhere.requests).toEqual([]);
});

test('the proxy variables are followed', async () => {
  const sandbox = testSandbox();
  const target = await forThisTest(serveHttp(answerMcp));
  const proxy = await forThisTest(serveHttp((_request, response) => response.writeHead(502).end()));
  const tunnels: string[] = [];
  proxy.server.on('connect', async (request, socket) => {
    tunnels.push(request.url!);
    const onward = connect(Number(new URL(target.origin).port), '127.0.0.1').on('error', () => {});
    await once(onward, 'connect');
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  expect(
    (await runCli(sandbox, ['call', 'peek', target.origin], { env: { HTTP_PROXY: proxy.origin } })).stdout,
  ).toBe('peeked\n');
  expect(tunnels[0]).toBe(new URL(target.origin).host);
});

describe('failures say their cause and exit with 2', () => {
  test.each([
    [404, 'text/plain', 'Not here', /HTTP 404: Not here[^]*Check the path/],
    [200, 'text/html', '<!doctype html><p>Welcome', /an HTML page/],
    [200, 'application/json', '{"hello":1}', /not JSON-RPC/],
    [503, 'text/html', '<html>Down</html>', /HTTP 503/],
    [403, 'text/plain', 'No entry', /HTTP 403: No entry[^]*credentials/],
  ])('%i %s', async (status, type, body, cause) => {
    const sandbox = testSandbox();
    const { origin } = await forThisTest(
      serveHttp((_request, response) => response.writeHead(status, { 'Content-Type': type }).end(body)),
    );
    expect(await runCli(sandbox, ['list', origin])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(cause),
    });
    expect(storedTrace(sandbox).events.find(({ kind }) => kind === 'http-body')?.raw).toBe(body);
  });

  test.each(['http', 'ws'])('a refused %s port', async (scheme) => {
    const result = await runCli(testSandbox(), ['list', `${scheme}://127.0.0.1:${await freePort()}/mcp`]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('connection was refused') });
  });

  test('an unset variable', async () => {
    const result = await runCli(testSandbox(), [
      'list',
      `http://127.0.0.1:${await freePort()}`,
      '-H',
      'Authorization: Bearer ${DEPOT_TOKEN}',
    ]);
    expect(result).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('${DEPOT_TOKEN}, which is not set'),
    });
  });

  test('a response that is cut off leaves the outcome unknown, and the call is not repeated', async () => {
    const { origin, requests } = await forThisTest(
      serveHttp((request, response) =>
        request.body.includes('tools/call')
          ? response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(': bye\n\n')
          : answerMcp(request, response),
      ),
    );
    expect(await runCli(testSandbox(), ['call', 'peek', origin])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('outcome is unknown'),
    });
    expect(bodiesWith(requests, 'tools/call')).toHaveLength(1);
  });
});

describe('in the dashboard', () => {
  test('an expired session is reopened, without repeating the call', async () => {
    let session = 's-1';
    const { origin, requests } = await forThisTest(
      serveHttp((request, response) => {
        const given = request.headers['mcp-session-id'];
        return given && given !== session
          ? response.writeHead(404).end()
          : answerMcp(request, response, { 'Mcp-Session-Id': session });
      }),
    );
    const { api, connect: add } = await forThisTest(startDashboard(testSandbox()));
    await add('plain', { transport: 'http', url: origin });
    const peek = async () => {
      const { started } = await api('calls.startTool', { serverId: 'plain', name: 'peek', args: {} });
      return async () => (await api('calls.get', started)).call.status;
    };
    session = 's-2';
    await expect.poll(await peek()).toBe('failed');
    await expect.poll(() => bodiesWith(requests, '"initialize"').length).toBe(2);
    expect(bodiesWith(requests, 'tools/call')).toHaveLength(1);
    await expect.poll(await peek()).toBe('ok');
  });

  test('a dropped WebSocket is reopened, and the call under way stays unknown', async () => {
    const sandbox = testSandbox();
    const { url, dropAll } = await forThisTest(serveWebSocket(sandbox, testServer('awkward', 'plain')));
    const { api, connect: add } = await forThisTest(startDashboard(sandbox));
    await add('socket', { transport: 'ws', url });
    const { started } = await api('calls.startTool', { serverId: 'socket', name: 'hang', args: {} });
    dropAll();
    await expect.poll(async () => (await api('calls.get', started)).call.status).toBe('unknown');
    await expect
      .poll(async () => (await api('servers.get', { id: 'socket' })).connection.state)
      .toBe('connected');
    expect(storedTrace(sandbox).calls.filter(({ name }) => name === 'hang')).toHaveLength(1);
  });

  test('a task on an HTTP server is picked up again after a restart', async () => {
    const sandbox = testSandbox();
    const { url } = await forThisTest(startHttpDemo(sandbox));
    const first = await forThisTest(startDashboard(sandbox));
    await first.connect('shop', { transport: 'http', url });
    await first.api('calls.startTool', { serverId: 'shop', name: 'export_sales', args: { seconds: 6 } });
    await expect.poll(async () => (await first.api('calls.activity')).calls[0]?.task).toBeDefined();
    await first.stop();
    const { api } = await forThisTest(startDashboard(sandbox));
    await expect
      .poll(async () => (await api('calls.activity')).calls)
      .toMatchObject([{ name: 'export_sales', isDone: true }]);
    const [resumed] = (await api('calls.activity')).calls;
    await expect
      .poll(async () => JSON.stringify((await api('calls.get', resumed)).answer))
      .toContain('ORD-1002,159.00');
    expect((await api('calls.get', resumed)).answer.result.content[0].text).toContain('ORD-1002');
  });
});
