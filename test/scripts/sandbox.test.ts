import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { Connection, openConnectionTrace } from '@/lib/connections/connection';
import { openStore } from '@/lib/runtime/store';
import { limitsFrom, type ScriptLimits } from '@/lib/scripts/limits';
import { type RunOptions, ScriptRun } from '@/lib/scripts/run';
import { openRunTrace } from '@/lib/scripts/run-trace';
import { listTools } from '@/lib/scripts/servers';
import { readRun } from '@/lib/scripts/stored-run';
import { requireTrace } from '@/lib/traces/library';
import { TraceWriter } from '@/lib/traces/writer';
import { listCalls } from '@/prisma-free-db/calls';
import { iterateEvents } from '@/prisma-free-db/events';
import { stdio, testServer } from '../support/servers';
import { ledgerAt } from './support';

const SECRET = 'hunter2-hunter2-hunter2';
const ledger = ledgerAt(process.env.HOME!);
const store = openStore();
const writer = new TraceWriter();

function connect() {
  const config = stdio(testServer('ledger'), { env: { LEDGER: ledger.path, API_KEY: SECRET } });
  const trace = openConnectionTrace(writer, { source: 'cli', serverName: 'crm', config });
  return { name: 'crm', connection: new Connection({ config, trace, answerInput: async () => ({}) }) };
}

const crm = connect();
afterAll(() => crm.connection.close());
beforeEach(ledger.clear);

async function start(source: string, limits: Partial<ScriptLimits> = {}, options: Partial<RunOptions> = {}) {
  const servers = options.servers ?? [crm];
  const listings = await listTools(servers);
  const trace = openRunTrace(writer, 'test', servers);
  const consent = { all: true, allowed: [] };
  const script = new ScriptRun({
    source,
    servers,
    listings,
    trace,
    consent,
    limits: limitsFrom(limits),
    ...options,
  });
  return { script, done: script.done.finally(() => trace.end()) };
}

const run = async (...input: Parameters<typeof start>) => (await start(...input)).done;
const outcomes = (report: Awaited<ReturnType<typeof run>>) => report.calls.map(({ outcome }) => outcome);

describe('a call', () => {
  test('gives the structured content, else parsed JSON, else the text, under either spelling', async () => {
    const report = await run(`return [await servers.crm.structured(), await servers.crm["json_text"](),
      await server.writeNote({ text: "a" }), (await server.picture())[0].type];`);
    expect(JSON.parse(report.returnedJson!)).toEqual([{ count: 2 }, { items: [1, 2] }, 'saved', 'image']);
    expect(outcomes(report)).toEqual(Array(4).fill('confirmed'));
  });

  test('carries big integers and awkward text exactly', async () => {
    const report = await run(`const found = await server.bigId();
      const text = "a\\0b\\u2028\\ud800 😀 日本";
      const isSame = (await server.repeat({ text, found })) === text;
      console.log("x\\0y");
      return [JSON.stringify(found), isSame];`);
    expect(ledger.text()).toContain('{"id":9007199254740993,"round":10000000000000000}');
    expect(JSON.parse(report.returnedJson!)).toEqual([
      '{"id":9007199254740993,"round":10000000000000000}',
      true,
    ]);
    expect(report.logs[0].text).toBe('x\0y');
  });

  test('carries ten megabytes', async () => {
    const report = await run('return (await server.repeat({ text: "wörd ", times: 2e6 })).length');
    expect(report.returnedJson).toBe('10000000');
  });

  test.each([
    ['{ text: "" }', /\/text/],
    ['{ text: server.peek() as any }', /is a promise/],
    ['{ text: "a", size: NaN } as any', /NaN/],
    ['"a" as any', /must be an object/],
  ])('is not sent with the arguments %s', async (input, reason) => {
    const { failure } = await run(`\nawait server.writeNote(${input});`);
    expect(failure).toMatchObject({ line: 2, message: expect.stringMatching(reason) });
    expect(ledger.names()).not.toContain('write_note');
  });

  test('throws on a tool error, and is not tried again', async () => {
    const report = await run(
      'try { await server.refuse(); } catch (e) { return [e instanceof ToolError, e.outcome, e.message]; }',
    );
    expect(JSON.parse(report.returnedJson!)).toEqual([true, 'failed', 'refuse failed: The lead is locked.']);
    expect(ledger.names()).toEqual(['refuse']);
  });

  test('throws on a result that breaks its schema, yet stays confirmed', async () => {
    const report = await run('await server.offSchema();');
    expect(report.failure?.message).toMatch(/output schema.*\/count/);
    expect(outcomes(report)).toEqual(['confirmed']);
  });

  test('is unknown when its server dies', async () => {
    const doomed = connect();
    const report = await run('await server.peek(); await server.crash();', {}, { servers: [doomed] });
    await doomed.connection.close();
    expect(outcomes(report)).toEqual(['confirmed', 'unknown']);
    expect(ledger.names()).toEqual(['peek', 'crash']);
  });

  test('is followed to its end after the script has died', async () => {
    const report = await run('await Promise.all([server.slow(), server.refuse()]);');
    expect(outcomes(report)).toEqual(['confirmed', 'failed']);
  });

  test('goes on when the script returns without awaiting it', async () => {
    await run('[1].forEach(async () => { await server.slow(); await server.peek(); }); return 1;');
    expect(ledger.names()).toEqual(['slow', 'peek']);
  });
});

describe('consent', () => {
  const consent = { all: false, allowed: ['write_note'] };

  test('is checked at each call, whatever the tool claims and however it is reached', async () => {
    const source = 'await server.writeNote({ text: "a" });\nawait (server as any)["pe" + "ek"]();';
    const report = await run(source, {}, { consent });
    expect(report.calls[1]).toMatchObject({ outcome: 'failed', heldBack: 'not-allowed', line: 2 });
    expect(ledger.names()).toEqual(['write_note']);
  });

  test('is asked for once a call or once a run, and the wait is not on the clock', async () => {
    const answers = ['once', 'run', 'no'] as const;
    let asked = 0;
    const askConsent = async () => {
      if (asked === 0) await new Promise((resolve) => setTimeout(resolve, 3100));
      return answers[asked++];
    };
    const report = await run(
      'await Promise.allSettled([server.peek(), server.peek(), server.peek(), server.slow(), server.slow()]);',
      { seconds: 3 },
      { consent, askConsent },
    );
    expect([report.status, asked]).toEqual(['returned', 3]);
    expect(ledger.names()).toEqual(['peek', 'peek', 'peek']);
  });
});

describe('limits', () => {
  test.each([
    'while (true) {}',
    'for (;;) await null;',
    'await new Promise((resolve) => setTimeout(resolve, 1e12));',
    '/(a+)+$/.test("a".repeat(60) + "!");',
  ])('time ends %s', async (source) => {
    const { failure, logs } = await run(`console.log("began"); ${source}`, { seconds: 1 });
    expect(failure).toMatchObject({
      limit: 'seconds',
      message: expect.stringContaining('time limit of 1 s'),
    });
    expect(logs).toEqual([{ level: 'log', text: 'began' }]);
  });

  test.each([
    'const all = []; for (;;) all.push("x".repeat(1e6) + all.length);',
    'const all = []; for (;;) all.push({ n: all.length });',
    'const all = []; for (;;) try { all.push(new Uint8Array(1e6)); } catch {}',
    'let text = "x"; for (;;) text += text;',
    'await server.repeat({ text: "word ", times: 4e6 });',
    'const text = "x".repeat(1e6); for (;;) server.hang({ text });',
  ])('memory ends %s', async (source) => {
    const { failure } = await run(source, { memoryMb: 20 }, { consent: { all: false, allowed: ['repeat'] } });
    expect(failure).toMatchObject({ limit: 'memoryMb', message: expect.stringContaining('20 MB') });
  });

  test('the call count cannot be caught', async () => {
    const report = await run('for (;;) try { await server.peek(); } catch {}', { calls: 5 });
    expect(report.failure).toMatchObject({
      limit: 'calls',
      message: expect.stringContaining('5 tool calls'),
    });
    expect(ledger.names()).toHaveLength(5);
  });

  test.each(['for (;;) console.log("0123456789");', 'for (;;) console.log();', 'return "x".repeat(101);'])(
    'output ends %s',
    async (source) => {
      const { failure, logs, returnedJson = '' } = await run(source, { outputBytes: 100 });
      expect(failure?.limit).toBe('outputBytes');
      expect((logs.map(({ text }) => text).join('\n') + returnedJson).length).toBeLessThanOrEqual(100);
    },
  );

  test('a promise that never settles, and endless recursion, end with their reason', async () => {
    expect((await run('await new Promise(() => {});')).failure?.kind).toBe('stalled');
    expect((await run('const f = (): number => f() + 1; f();')).failure?.message).toMatch(/stack overflow/);
  });

  test('a stopped run lists what was written and what is in doubt', async () => {
    const { script, done } = await start('await server.writeNote({ text: "a" }); await server.hang();');
    await expect.poll(ledger.names).toEqual(['write_note', 'hang']);
    script.cancel();
    expect(outcomes(await done)).toEqual(['confirmed', 'unknown']);
  });

  test('a call that is open at the time limit is unknown', async () => {
    const report = await run('await server.hang();', { seconds: 2 });
    expect([report.failure?.limit, ...outcomes(report)]).toEqual(['seconds', 'unknown']);
  });
});

test('a script has nothing of the host', async () => {
  const report = await run(`const outer = (server.peek as any).constructor("return globalThis")();
    const names = ["process", "require", "fetch", "std", "os", "WebAssembly", "Buffer"];
    const loaded = await (0, eval)("import('node:fs')").then(() => true, () => false);
    return [names.filter((name) => name in outer), loaded];`);
  expect(JSON.parse(report.returnedJson!)).toEqual([[], false]);
});

describe('errors give their line', () => {
  test.each([
    ['syntax', 'const a = 1;\nconst = 2;'],
    ['syntax', '#!/usr/bin/env mcp-loupe\nimport fs from "node:fs";'],
    ['type', 'await server.peek();\r\nreturn server.writeNote({ text: 5 });'],
    ['type', '\nawait server.writeNote({ text: "a", txet: "b" });'],
    ['type', '\nreturn (await server.structured()).total;'],
    ['type', '\nawait servers.crm["nope"]();'],
    ['type', '\nreturn process.env;'],
    ['syntax', '\nawait server.writeNote({ text: "{{masked:API_KEY}}" });'],
    ['thrown', 'interface A { b: string }\nthrow new Error("no");'],
  ])('%s: %j', async (kind, source) => {
    expect((await run(source)).failure).toMatchObject({ kind, line: 2 });
    expect(ledger.names()).toEqual([]);
  });

  test('an untyped result needs no annotations', async () => {
    const source = `const sums = {}; const all = [];
      (await server.jsonText()).items.forEach((item) => { sums[item] = item; all.push(item); });
      return all;`;
    expect((await run(source)).returnedJson).toBe('[1,2]');
  });
});

test('a run is a trace, with credentials masked there and real for the script', async () => {
  const source = 'const said = await server.secret(); console.log(said); return said;';
  const { traceId, returnedJson, tokens } = await run(source);
  expect(returnedJson).toContain(SECRET);
  expect(listCalls(store, traceId)).toMatchObject([{ name: 'secret', status: 'ok' }]);
  expect(JSON.stringify([...iterateEvents(store, traceId)])).not.toContain(SECRET);
  expect(readRun(store, requireTrace(store, traceId))).toMatchObject({
    source,
    report: { status: 'returned', tokens },
  });
  expect(tokens!.seen).toBe(tokens!.script + tokens!.logs + tokens!.returned);
  expect(tokens!.kept).toBe(0);
});
