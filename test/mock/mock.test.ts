import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { fixturePath } from '../hosts/machine';
import { record, SAMPLED, useSandbox } from '../replay/sessions';
import { cliPath, runCli, spawnCli } from '../support/cli';
import { stop, waitForOutput } from '../support/processes';
import { demoServer, npmServer, stdio, testServer } from '../support/servers';

const sandbox = useSandbox();
const INFO = { name: 'test', version: '1' };
const WHY = { action: 'accept' as const, content: { reason: 'too slow', notify: true } };
const order = { name: 'get_order', arguments: { orderId: 'ORD-1002' } };
const textOf = (result: unknown) => (result as { content: Array<{ text: string }> }).content[0].text;
const mockCommand = (...args: string[]) => ({
  command: process.execPath,
  args: [cliPath, 'mock', ...args],
  env: sandbox.env,
  stderr: 'ignore' as const,
});

async function listen(trace: string) {
  const child = spawnCli(sandbox, ['mock', trace, '--listen', '0']);
  onTestFinished(() => stop(child));
  return new URL(await waitForOutput(child, /http:\S+\/mcp/));
}

async function connectOld(transport: OldStdio | OldHttp, answer: object = WHY) {
  const client = new OldClient(INFO, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => answer as typeof WHY);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function connectNew(
  transport: StdioClientTransport | StreamableHTTPClientTransport,
  tasks?: TasksClientExtension,
) {
  const client = new Client(INFO, {
    capabilities: { elicitation: {} },
    versionNegotiation: { mode: { pin: '2026-07-28' } },
    extensions: tasks && [tasks],
  });
  client.setRequestHandler('elicitation/create', () => WHY);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

describe.each(['2025-11-25', '2026-07-28'])('a recording of %s', (protocol) => {
  let trace: string;
  beforeAll(async () => {
    trace = await record(
      stdio(demoServer, { protocol }),
      async (call, connection) => {
        await connection.list('tools');
        await call('get_order', order.arguments);
        await call('cancel_order', order.arguments);
        await call('get_order', order.arguments);
        await call('refund_order', { orderId: 'ORD-9999', reason: 'late' });
        await call('rebuild_index', { seconds: 0.4 });
        await call('export_sales', { seconds: 0.6 });
        await connection.request('resources/read', { uri: 'shop://nothing' });
      },
      [WHY],
    );
  });

  const clients = {
    'SDK 1.x on stdio': async () => connectOld(new OldStdio(mockCommand(trace))),
    'SDK 1.x on HTTP': async () => connectOld(new OldHttp(await listen(trace))),
    'SDK 2.x on stdio': async () => connectNew(new StdioClientTransport(mockCommand(trace))),
    'SDK 2.x on HTTP': async () => connectNew(new StreamableHTTPClientTransport(await listen(trace))),
  };

  test.each(Object.entries(clients))('%s gets the recorded results', async (_name, connect) => {
    const client = (await connect()) as Client;
    expect(client.getServerVersion()?.name).toBe('loupe-demo');
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('get_order');
    expect((await client.callTool(order)).structuredContent).toMatchObject({ status: 'paid' });
    expect(textOf(await client.callTool({ ...order, name: 'cancel_order' }))).toBe(
      'ORD-1002 is cancelled: too slow.',
    );
    expect((await client.callTool(order)).structuredContent).toMatchObject({ status: 'cancelled' });
    await expect(client.callTool(order)).rejects.toThrow(/used up/);
    expect(
      await client.callTool({ name: 'refund_order', arguments: { reason: 'late', orderId: 'ORD-9999' } }),
    ).toMatchObject({ isError: true });
    expect(textOf(await client.callTool({ name: 'export_sales', arguments: { seconds: 0.6 } }))).toContain(
      'ORD-1003,29.00',
    );
    await expect(client.readResource({ uri: 'shop://nothing' })).rejects.toThrow(/not found/i);
    const progress: number[] = [];
    const options = { onprogress: (update: { progress: number }) => void progress.push(update.progress) };
    const rebuild = { name: 'rebuild_index', arguments: { seconds: 0.4 } };
    await (client instanceof OldClient
      ? client.callTool(rebuild, undefined, options)
      : client.callTool(rebuild, options));
    expect(progress).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
  });

  test.each(['2025-11-25', '2026-07-28'])(
    'reruns against its own mock on %s with no difference',
    async (revision) => {
      const args = [
        'replay',
        trace,
        '--yes',
        '--strict',
        '--protocol',
        revision,
        '--',
        process.execPath,
        cliPath,
        'mock',
        trace,
      ];
      const { code, stdout } = await runCli(sandbox, args);
      expect(stdout).toContain('8 steps: 8 same.');
      expect(code).toBe(0);
      const checked = await runCli(sandbox, [
        'traces',
        'check',
        JSON.parse((await runCli(sandbox, ['traces', 'list', '--json'])).stdout).traces[0].id,
      ]);
      expect(checked.code, checked.stdout).toBe(0);
    },
  );

  test('a miss names the nearest call and how it differs', async () => {
    const client = await connectOld(new OldStdio(mockCommand(trace)), { action: 'decline' });
    await expect(client.callTool({ ...order, arguments: { orderId: 'ORD-1003' } })).rejects.toThrow(
      /nearest is get_order at event \d+, where \$\.arguments\.orderId was "ORD-1002" and is "ORD-1003"/,
    );
    await expect(client.callTool({ ...order, name: 'get_ordr' })).rejects.toThrow(/nearest is get_order/);
    await expect(client.callTool({ ...order, name: 'cancel_order' })).rejects.toThrow(
      /\$\.action was "accept" and is "decline"/,
    );
    await expect(client.listPrompts()).rejects.toThrow(/has no prompts\/list/);
  });

  test('--timed takes the recorded time, and --reuse repeats the last answer', async () => {
    const client = await connectOld(new OldStdio(mockCommand(trace, '--timed', '--reuse')));
    const start = performance.now();
    await client.callTool({ name: 'rebuild_index', arguments: { seconds: 0.4 } });
    expect(performance.now() - start).toBeGreaterThan(390);
    for (const status of ['paid', 'cancelled', 'cancelled'])
      expect((await client.callTool(order)).structuredContent).toMatchObject({ status });
  });
});

describe('a 2025 task with a question', () => {
  let trace: string;
  const answer = { action: 'accept', content: { interpretation: 'historical' } };
  const research = { name: 'simulate-research-query', arguments: { topic: 'loupes', ambiguous: true } };
  beforeAll(async () => {
    const session = async (call: (name: string, args: object) => unknown) => [
      await call(research.name, research.arguments),
      await call('trigger-sampling-request', { prompt: 'Hi' }),
    ];
    trace = await record(stdio(npmServer('everything')), session, [answer, SAMPLED]);
  });

  test('is a task for an SDK 1.x client', async () => {
    const client = await connectOld(new OldStdio(mockCommand(trace)), answer);
    const seen = [];
    for await (const message of client.experimental.tasks.callToolStream(research, undefined, { task: {} }))
      seen.push(message);
    expect(seen[0].type).toBe('taskCreated');
    expect(JSON.stringify(seen)).toContain('input_required');
    expect(JSON.stringify(seen.at(-1))).toContain('Research Report: loupes');
  });

  test('is a task of the extension for an SDK 2.x client, which can cancel it', async () => {
    const tasks = new TasksClientExtension();
    await connectNew(new StdioClientTransport(mockCommand(trace)), tasks);
    const started = await tasks.callTool(research);
    const { taskId } = (started as { task: { taskId: string } }).task;
    await tasks.cancel(taskId);
    expect((await tasks.get(taskId)).status).toBe('cancelled');
  });

  test.each(['2025-11-25', '2026-07-28'])('reruns against its mock over HTTP on %s', async (revision) => {
    const { stdout } = await runCli(sandbox, [
      'replay',
      trace,
      String(await listen(trace)),
      '--yes',
      '--strict',
      '--protocol',
      revision,
    ]);
    expect(stdout).toMatch(/^(\d) steps: \1 same\.$/m);
  });
});

describe('from a file', () => {
  const file = join(sandbox.root, 'notes.jsonl');
  const env = { MCP_LOUPE_HOME: join(sandbox.root, 'unused') };
  const request = (id: number, name: string, args = '{}') =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
  beforeAll(async () => {
    const trace = await record(
      stdio(testServer('notes'), { env: { NOTES_TOKEN: 'first-secret-value' } }),
      async (call) => [
        await call('sign_in', { token: 'first-secret-value' }),
        await call('wipe'),
        await call('wipe'),
      ],
      [{ action: 'accept', content: {} }, { action: 'decline' }],
    );
    writeFileSync(file, (await runCli(sandbox, ['traces', 'export', trace])).stdout);
  });
  afterAll(() => expect(existsSync(env.MCP_LOUPE_HOME)).toBe(false));

  test('it needs no data folder, takes any value for a masked one, and survives bad lines', async () => {
    const input = ['not json', '{"a":1}', request(1, 'sign_in', '{"token":"anything"}')].join('\r\n');
    const { code, stdout } = await runCli(sandbox, ['mock', file], { input, env });
    const [parse, invalid, answer] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([code, parse.error.code, invalid.error.code, textOf(answer.result)]).toEqual([
      0,
      -32700,
      -32600,
      '{"isValid":true}',
    ]);
  });

  test('an answer gets the result that was recorded for that answer', async () => {
    const client = await connectOld(new OldStdio(mockCommand(file)), { action: 'decline' });
    expect(textOf(await client.callTool({ name: 'wipe' }))).toBe('{"action":"decline"}');
  });

  test('its listener refuses other origins and unknown sessions', async () => {
    const url = await listen(file);
    const post = (headers: Record<string, string>) =>
      fetch(url, { method: 'POST', headers, body: request(1, 'sign_in', '{"token":"x"}') });
    expect((await post({})).status).toBe(200);
    expect((await post({ Origin: 'http://localhost:1' })).status).toBe(403);
    expect((await post({ 'Mcp-Session-Id': 'gone' })).status).toBe(404);
  });
});

test("a transcript's mock lists the tools that were called, from the store and from a file", async () => {
  const imported = await runCli(sandbox, [
    'hosts',
    'import',
    fixturePath('transcripts/claude-code.jsonl'),
    '--json',
  ]);
  const [{ id }] = JSON.parse(imported.stdout).transcripts[0].traces;
  const file = join(sandbox.root, 'transcript.jsonl');
  await runCli(sandbox, ['traces', 'export', id, '-o', file]);
  for (const trace of [id, file]) {
    const client = await connectOld(new OldStdio(mockCommand(trace)));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['lookup_order', 'add_note']);
    const result = await client.callTool({ name: 'lookup_order', arguments: { order_id: 'K-2210' } });
    expect(result.structuredContent).toMatchObject({ status: 'packed' });
  }
});
