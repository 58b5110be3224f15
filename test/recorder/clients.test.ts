import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath, runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import type { Sandbox } from '../support/sandbox';
import { demoServer, npmServer, startHttpDemo, startHttpEverything } from '../support/servers';
import { recordedTraces, startProxy } from './support';

/** A command, or a URL. */
type Route = string[] | string;

const recorder = [process.execPath, cliPath, 'record'];
const failure = ({ code, message }: { code: number; message: string }) => ({ code, message });

function launch(sandbox: Sandbox, [command, ...args]: string[]) {
  return { command, args, env: sandbox.env, cwd: sandbox.project, stderr: 'ignore' as const };
}

/** All that an SDK 1.x host sees of server-everything: lists, progress, a request from the server, and an error. */
async function oldHost(sandbox: Sandbox, route: Route) {
  const client = new ClientV1({ name: 'old-host', version: '1' }, { capabilities: { sampling: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: 'm',
    role: 'assistant',
    content: { type: 'text', text: 'sampled' },
  }));
  const Remote = String(route).includes('/sse') ? SSEClientTransport : StreamableHTTPClientTransport;
  await client.connect(
    typeof route === 'string' ? new Remote(new URL(route)) : new StdioV1(launch(sandbox, route)),
  );
  const progress: number[] = [];
  const seen = {
    server: client.getServerVersion(),
    tools: await client.listTools(),
    echo: await client.callTool({ name: 'echo', arguments: { message: '你好\n"x"' } }),
    slow: await client.callTool(
      { name: 'trigger-long-running-operation', arguments: { duration: 0.3, steps: 3 } },
      undefined,
      {
        onprogress: (step) => progress.push(step.progress),
      },
    ),
    // The SDK drops a last report that arrives in one chunk with the answer.
    firstProgress: progress[0],
    sampled: await client.callTool({ name: 'trigger-sampling-request', arguments: { prompt: 'hi' } }),
    missing: await client.readResource({ uri: 'demo://nothing' }).catch(failure),
  };
  await client.close();
  return seen;
}

/** The same for an SDK 2.x host and the demo server, with an input round in the modern era. */
async function newHost(sandbox: Sandbox, route: Route) {
  const client = new v2.Client(
    { name: 'new-host', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode: 'auto' } },
  );
  client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
  await client.connect(
    typeof route === 'string'
      ? new v2.StreamableHTTPClientTransport(new URL(route))
      : new StdioV2(launch(sandbox, route)),
  );
  const progress: number[] = [];
  const seen = {
    revision: client.getNegotiatedProtocolVersion(),
    tools: await client.listTools(),
    order: await client.callTool({ name: 'get_order', arguments: { orderId: 'ORD-1001' } }).catch(failure),
    slow: await client
      .callTool(
        { name: 'rebuild_index', arguments: { seconds: 1 } },
        { onprogress: (step) => progress.push(step.progress) },
      )
      .catch(failure),
    firstProgress: progress[0],
    asked: await client.callTool({ name: 'cancel_order', arguments: { orderId: 'ORD-1002' } }).catch(failure),
    missing: await client.readResource({ uri: 'demo://nothing' }).catch(failure),
  };
  await client.close();
  return seen;
}

async function expectCleanTraces(sandbox: Sandbox, count: number, revision: string, tool: string) {
  const traces = (await recordedTraces(sandbox)).filter(({ calls }) =>
    calls.some(({ name }) => name === tool),
  );
  expect(traces).toHaveLength(count);
  for (const { id, protocolVersion, calls } of traces) {
    expect(protocolVersion).toBe(revision);
    const unwell = calls.filter(({ status, method }) => status !== 'ok' && method !== 'server/discover');
    expect(unwell.map(({ method, status }) => `${method} ${status}`)).toEqual(['resources/read error']);
    expect(await runCli(sandbox, ['traces', 'check', id])).toMatchObject({ code: 0 });
  }
}

async function remoteRoutes(sandbox: Sandbox, server: { url: string; stop: () => Promise<void> }) {
  onTestFinished(server.stop);
  const proxy = await startProxy(sandbox, server.url);
  return { direct: server.url, proxy, bridge: [...recorder, server.url] };
}

test('an SDK 1.x client sees the same on stdio', async () => {
  const sandbox = testSandbox();
  const direct = await oldHost(sandbox, npmServer('everything'));
  expect(JSON.stringify(direct.sampled)).toContain('sampled');
  expect(await oldHost(sandbox, [...recorder, '--', ...npmServer('everything')])).toEqual(direct);
  await expectCleanTraces(sandbox, 1, '2025-11-25', 'echo');
});

test.each(['streamableHttp', 'sse'] as const)(
  'an SDK 1.x client sees the same of %s, by proxy or bridge',
  async (mode) => {
    const sandbox = testSandbox();
    const { direct, proxy, bridge } = await remoteRoutes(sandbox, await startHttpEverything(sandbox, mode));
    const expected = await oldHost(sandbox, direct);
    const routes = [proxy.url, proxy.url, bridge];
    expect(await Promise.all(routes.map((route) => oldHost(sandbox, route)))).toEqual(
      routes.map(() => expected),
    );
    await proxy.stop();
    await expectCleanTraces(sandbox, 3, '2025-11-25', 'echo');
  },
);

test('an SDK 2.x client sees the same of a modern server on stdio', async () => {
  const sandbox = testSandbox();
  const direct = await newHost(sandbox, demoServer);
  expect(direct).toMatchObject({ revision: '2026-07-28', firstProgress: 1 });
  expect(await newHost(sandbox, [...recorder, '--', ...demoServer])).toEqual(direct);
  await expectCleanTraces(sandbox, 1, '2026-07-28', 'get_order');
});

test('an SDK 2.x client sees the same of modern HTTP, by proxy or bridge', async () => {
  const sandbox = testSandbox();
  const { direct, proxy, bridge } = await remoteRoutes(sandbox, await startHttpDemo(sandbox));
  const [expected, ...others] = await Promise.all(
    [direct, proxy.url, bridge].map((route) => newHost(sandbox, route)),
  );
  expect(expected.revision).toBe('2026-07-28');
  expect(others).toEqual([expected, expected]);
  await proxy.stop();
  await expectCleanTraces(sandbox, 2, '2026-07-28', 'get_order');
});

test('an SDK 2.x client falls back to a legacy server, by proxy or bridge', async () => {
  const sandbox = testSandbox();
  const { direct, proxy, bridge } = await remoteRoutes(
    sandbox,
    await startHttpEverything(sandbox, 'streamableHttp'),
  );
  const [expected, ...others] = await Promise.all(
    [direct, proxy.url, bridge].map((route) => newHost(sandbox, route)),
  );
  expect(expected.revision).toBe('2025-11-25');
  expect(others).toEqual([expected, expected]);
});
