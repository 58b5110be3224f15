import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { listCalls } from '@/prisma-free-db/calls';
import { iterateEvents } from '@/prisma-free-db/events';
import { lastTrace, listTraces } from '@/prisma-free-db/traces';
import { cliPath, runCli, spawnCli } from '../support/cli';
import { createSandbox } from '../support/sandbox';
import { demoServer, npmServer, testServer } from '../support/servers';
import { compile, connectToGateway, ledgerAt, saveServer, withStore } from './support';

const sandbox = createSandbox();
const ledger = ledgerAt(sandbox.root);
const memoryFile = join(sandbox.root, 'memory.jsonl');
saveServer(sandbox, 'crm', testServer('ledger'), { LEDGER: ledger.path });
saveServer(sandbox, 'files', npmServer('filesystem', sandbox.project));
saveServer(sandbox, 'memory', npmServer('memory'), { MEMORY_FILE_PATH: memoryFile });
saveServer(sandbox, 'broken', [process.execPath, '-e', 'process.exit(3)']);
afterAll(sandbox.remove);
beforeEach(ledger.clear);

function run(source: string, ...args: string[]) {
  writeFileSync(join(sandbox.project, 'job.ts'), source);
  return runCli(sandbox, ['run', 'job.ts', ...args]);
}

describe('run', () => {
  test("copies the demo's long document into a lead, with under 2% reaching the model", async () => {
    const source = `const notes = await servers.demo.readDocument({ documentId: "sales-call" });
await servers.demo.replaceLeadNotes({ leadId: "LEAD-1", notes });`;
    const allowed = ['--allow', 'read_document', '--allow', 'demo/replace_lead_notes'];
    const { code, json } = await run(source, '--server', 'demo', ...allowed, '--json');
    const { tokens, calls, traceId } = json();
    expect(code).toBe(0);
    expect(tokens.seen / tokens.direct).toBeLessThan(0.02);
    withStore(sandbox, (store) => {
      expect(lastTrace(store)).toMatchObject({ id: traceId, source: 'script', name: 'job.ts' });
      const messages = [...iterateEvents(store, traceId)].filter(({ method }) => method === 'tools/call');
      const [, read, write] = messages.map(({ raw }) => JSON.parse(raw!));
      expect(write.params.arguments.notes).toBe(read.result.content[0].text);
      expect(calls[1]).toMatchObject({ outcome: 'confirmed', seq: messages[2].seq });
    });
  });

  test('copies a file from server-filesystem into server-memory', async () => {
    const document = Array.from({ length: 1500 }, (_, n) => `Line ${n}: "café" 日本 \\ ${n * 7919}`).join(
      '\r\n',
    );
    writeFileSync(join(sandbox.project, 'long.txt'), document);
    const source = `const { content } = await servers.files.readTextFile({ path: "long.txt" });
await servers.memory.createEntities({ entities: [{ name: "doc", entityType: "file", observations: [content] }] });`;
    const { tokens, traceId } = (await run(source, '-s', 'files', '-s', 'memory', '--yes', '--json')).json();
    expect(JSON.parse(readFileSync(memoryFile, 'utf8')).observations).toEqual([document]);
    expect(tokens.seen / tokens.direct).toBeLessThan(0.02);
    const names = withStore(sandbox, (store) => listCalls(store, traceId).map(({ name }) => name));
    expect(names).toEqual(['files/read_text_file', 'memory/create_entities']);
  });

  test('binds a command as `server`, reads a file with a BOM, and keeps escape codes off the terminal', async () => {
    const source = '\ufeffconsole.log("\\x1b[2J");\r\nreturn await servers.server.peek();';
    const { code, stdout, stderr } = await run(source, '--allow', 'peek', '--', ...testServer('ledger'));
    expect([code, stdout]).toEqual([0, '\\u001b[2J\nseen\n']);
    expect(stderr).toMatch(/1 confirmed[^]*stayed in the runtime/);
  });

  test.each([
    ['\nawait server.writeNote({ text: 1 });', ['--yes'], 2, /job\.ts:2:26: type error/],
    ['await server.peek();', [], 2, /not allowed[^]*--allow peek/],
    ['await server.refuse();', ['--yes'], 1, /job\.ts:1: .*The lead is locked/],
    ['for (;;);', ['--time-limit', '200ms'], 2, /time limit of 0.2 s[^]*--time-limit/],
    ['', ['-s', 'demo', '--allow', 'peek'], 2, /does not name its server/],
    ['', ['-s', 'demo', '--env', 'API_KEY=1'], 2, /several servers/],
    ['', ['--memory-limit', '1'], 2, /from 16 to/],
  ])('%j with %j exits with %i', async (source, args, expected, message) => {
    const { code, stderr } = await run(source, '-s', 'crm', ...args);
    expect([code, stderr]).toEqual([expected, expect.stringMatching(message)]);
  });

  test.skipIf(process.platform === 'win32')('lists its calls when it is interrupted', async () => {
    const child = spawnCli(sandbox, ['run', '-', '-s', 'crm', '-s', 'demo', '--yes']);
    child.stdin.end('await servers.crm.peek(); await servers.crm.hang();');
    await expect.poll(ledger.names).toEqual(['peek', 'hang']);
    child.kill('SIGINT');
    const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect(stderr).toMatch(/confirmed +crm\/peek[^]*unknown +crm\/hang/);
    const open = withStore(sandbox, (store) => listTraces(store).filter(({ ending }) => ending === null));
    expect(open).toEqual([]);
  });
});

test("a recorded agent's direct route shows its relay, and its script runs at under 2%", async () => {
  const client = new Client({ name: 'agent', version: '1' });
  const args = [cliPath, 'record', '--name', 'direct', '--', ...demoServer];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: sandbox.env, cwd: sandbox.project }),
  );
  const { content } = await client.callTool({
    name: 'read_document',
    arguments: { documentId: 'sales-call' },
  });
  const notes = (content[0] as { text: string }).text;
  await client.callTool({ name: 'replace_lead_notes', arguments: { leadId: 'LEAD-1', notes } });
  await client.close();

  const report = async () => (await runCli(sandbox, ['traces', 'relays', 'last', '--json'])).json();
  await expect
    .poll(report)
    .toMatchObject({ relays: [{ from: { name: 'read_document' }, argument: '/notes', fidelity: 'exact' }] });
  const [direct] = (await report()).designs;
  const script = await runCli(sandbox, ['traces', 'script', 'last']);
  const { value, tokens } = (await run(script.stdout, '--yes', '--json', '--', ...demoServer)).json();
  expect(value.characters).toBe(notes.length);
  expect(tokens.seen / direct.data).toBeLessThan(0.02);
});

test('codegen writes a folder for each server and a file for each tool', async () => {
  const { code } = await runCli(sandbox, ['codegen', '--server', 'shop=demo', '--server', 'memory']);
  const file = readFileSync(join(sandbox.project, 'servers/shop/replaceLeadNotes.ts'), 'utf8');
  expect([code, file]).toEqual([0, expect.stringContaining("/** Replaces a lead's notes with new text. */")]);
  writeFileSync(join(sandbox.project, 'use.ts'), 'servers.shop.replaceLeadNotes({ leadId: "a", notes: 1 });');
  expect(await compile(sandbox.project, ['servers/index.ts', 'use.ts'])).toMatch(/^use\.ts\(1,\d+\).*\s*$/);
});

describe('gateway', () => {
  test('lets an agent find and call only what was allowed, and records it', async () => {
    const servers = ['-s', 'crm', '-s', 'demo', '-s', 'broken'];
    const { client, call } = await connectToGateway(sandbox, [...servers, '--allow', 'crm/write_note']);
    const search = async (input: Record<string, unknown>) => (await call('search_tools', input)).text;
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['search_tools', 'run_script']);
    expect(await search({ query: 'replace the notes of leads' })).toMatch(
      /^servers\.demo\.replaceLeadNotes \(not allowed\): Replaces[^]*broken is unavailable/,
    );
    expect(await search({ server: 'crm', detail: 'names' })).toMatch(
      /^servers\.crm\.writeNote\nservers\.crm\.peek/,
    );
    expect(await search({ query: 'write_note', detail: 'types' })).toContain('text: string;');
    expect(await search({ query: 'zebra' })).toMatch(/^No tool matches/);

    const write = 'const said = await servers.crm.writeNote({ text: "a" });';
    expect(await call('run_script', { code: `${write} return said;` })).toEqual({ text: 'saved' });
    expect(await call('run_script', { code: `${write}\nawait servers.crm.peek();` })).toEqual({
      isError: true,
      text: expect.stringMatching(/line 2.*not allowed[^]*1\. confirmed: crm\/write_note/),
    });
    await client.close();
    expect(ledger.names()).toEqual(['write_note', 'write_note']);
    withStore(sandbox, (store) => {
      const front = listTraces(store).find(({ serverName }) => serverName === 'gateway')!;
      const scripts = listCalls(store, front.id).filter(({ name }) => name === 'run_script');
      expect(scripts.map(({ status }) => status)).toEqual(['ok', 'tool-error']);
    });
  });

  test("speaks the modern revision, and masks its servers' credentials in every trace", async () => {
    const env = { ...sandbox.env, API_KEY: 'hunter2-hunter2-hunter2' };
    const client = new Client(
      { name: 'agent', version: '1' },
      { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    );
    const args = [cliPath, 'gateway', '--yes', '--', ...testServer('ledger')];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env, cwd: sandbox.project }),
    );
    const result = await client.callTool({
      name: 'run_script',
      arguments: { code: 'return server.secret();' },
    });
    await client.close();
    expect(result.content).toEqual([{ type: 'text', text: `key ${env.API_KEY}` }]);
    const stored = withStore(sandbox, (store) =>
      JSON.stringify(listTraces(store).flatMap(({ id }) => [...iterateEvents(store, id)])),
    );
    expect(stored).toContain('{{masked:API_KEY}}');
    expect(stored).not.toContain(env.API_KEY);
  });
});
