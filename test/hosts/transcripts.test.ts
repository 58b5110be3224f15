import { writeFileSync } from 'node:fs';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, onTestFinished } from 'vitest';
import { findTranscripts } from '@/lib/hosts/transcripts/find';
import { importTranscript } from '@/lib/hosts/transcripts/import';
import { stringifyJson } from '@/lib/json/exact';
import { readAnswer, readRequest } from '@/lib/traces/stored-call';
import { listCalls } from '@/prisma-free-db/calls';
import { openDatabase } from '@/prisma-free-db/database';
import { getTrace, listTraces } from '@/prisma-free-db/traces';
import { fixture, fixturePath } from './machine';
import { type TestMachine, test } from './support';

function storeOf(pc: TestMachine) {
  const store = openDatabase(pc.pathOf('~/loupe.db'));
  onTestFinished(() => void store.close());
  return store;
}

async function imported(pc: TestMachine, path: string) {
  const store = storeOf(pc);
  const files = await importTranscript(store, pc.machine, path, () => undefined);
  const calls = files
    .flatMap(({ traces }) => traces)
    .flatMap(({ id, server }) =>
      listCalls(store, id).map((call) => ({
        ...call,
        line: `${server}/${call.name} ${call.status}`,
        ms: call.endedAt! - call.startedAt,
        request: readRequest(store, id, call),
        result: readAnswer(store, id, call)?.result,
      })),
    );
  const everything = JSON.stringify([store.prepare('SELECT * FROM events').all(), listTraces(store)]);
  return { ...files[0], store, calls, lines: calls.map(({ line }) => line), everything };
}

const jsonLines = (...records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const call = (id: string, name = 'mcp__s__t') => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id, name, input: {} }] },
});
const answer = (id: string, content: unknown, block = {}, record = {}) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id: id, content, ...block }] },
  ...record,
});

describe('Claude Code', () => {
  test('the sample gives its calls under their raw names, its usage, and none of the conversation', async ({
    pc,
  }) => {
    pc.placeSamples();
    const { lines, calls, usage, traces, store, everything } = await imported(
      pc,
      fixturePath('transcripts/claude-code.jsonl'),
    );
    expect(lines).toEqual([
      'orders/lookup_order ok',
      'orders/add_note tool-error',
      'stock.eu/get_level ok',
      'plugin:shop:db/query ok',
    ]);
    expect(calls[0]).toMatchObject({
      ms: 650,
      request: { params: { arguments: { order_id: 'K-2210' } } },
      result: { structuredContent: { status: 'packed' } },
    });
    expect(calls[2].result).toEqual({ content: [{ type: 'text', text: '7 in Rotterdam' }] });
    expect(usage).toEqual({
      responses: 5,
      inputTokens: 48_072,
      cachedTokens: 38_050,
      outputTokens: 350,
      largestPrompt: 10_012,
    });
    const trace = getTrace(store, traces[0].id)!;
    expect(trace).toMatchObject({
      source: 'transcript',
      serverId: 'claude-code:local:orders',
      ending: 'closed',
    });
    expect(JSON.parse(trace.meta!)).toMatchObject({ reconstructed: true, usage });
    expect(everything).not.toMatch(/Where is order|Checking both|kettles are/);
  });

  test("keeps refusals without the user's words, exact numbers and images, and masks known credentials", async ({
    pc,
  }) => {
    pc.placeSamples();
    const text = jsonLines(
      ...['a', 'b', 'c', 'unanswered'].map((id) => call(id)),
      answer('a', 'denied', { is_error: true }, { toolDenialKind: 'permission-rule' }),
      answer('b', "The user doesn't want to proceed with this tool use. The user said: private words", {
        is_error: true,
      }),
      answer('c', [
        { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
        { type: 'text', text: 'key example-token' },
      ]),
    );
    const { lines, calls, everything } = await imported(
      pc,
      pc.write('t.jsonl', text.replace('"input":{}', '"input":{"n":9223372036854775001}')),
    );
    expect(lines).toEqual(['s/t cancelled', 's/t cancelled', 's/t ok', 's/t unknown']);
    expect(calls[0].summary).toContain('permission-rule');
    expect(stringifyJson(calls[0].request)).toContain('9223372036854775001');
    expect(calls[2].result).toMatchObject({
      content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }, {}],
    });
    expect(everything).not.toMatch(/private words|example-token/);
  });

  test('masks a credential that a variable with a plain name gave', async ({ pc }) => {
    pc.machine.env.SHOP = 'planted-by-variable';
    const headers = { Authorization: 'Bearer ${SHOP}' };
    pc.write('~/.claude.json', { mcpServers: { s: { type: 'http', url: 'https://s.test/mcp', headers } } });
    const text = jsonLines(call('a'), answer('a', 'bad token planted-by-variable'));
    const { everything } = await imported(pc, pc.write('t.jsonl', text));
    expect(everything).toContain('bad token {{masked:Authorization}}');
  });

  test("opens a spilled result only inside the session's folder, and takes the subagents along", async ({
    pc,
  }) => {
    const notice = (path: string) =>
      `Error: result (81,204 characters) exceeds maximum allowed tokens. Output has been saved to ${path}.\nFormat: text`;
    const inside = pc.write('s/tool-results/r.txt', 'the whole result');
    pc.write('private.txt', 'not for the trace');
    pc.write('s/subagents/agent-1.jsonl', jsonLines(call('x', 'mcp__sub__t'), answer('x', 'ok')));
    const escaping = `${pc.pathOf('s/tool-results')}/../../private.txt`;
    const path = pc.write(
      's.jsonl',
      jsonLines(call('a'), answer('a', notice(inside)), call('b'), answer('b', notice(escaping))),
    );
    const { calls, lines, everything } = await imported(pc, path);
    expect(lines).toEqual(['s/t ok', 's/t ok', 'sub/t ok']);
    expect(calls[0].result).toEqual({ content: [{ type: 'text', text: 'the whole result' }] });
    expect(everything).not.toContain('not for the trace');
  });
});

describe('Codex', () => {
  test.for([
    ['codex-paginated', 24_300, 190],
    ['codex-legacy', 36_000, 230],
  ] as const)('%s gives each call once', async ([name, inputTokens, outputTokens], { pc }) => {
    const { lines, calls, usage, everything } = await imported(pc, fixturePath(`transcripts/${name}.jsonl`));
    expect(lines).toEqual(['orders/lookup_order ok', 'stock-eu/get_level unknown']);
    expect(calls.map(({ ms }) => ms)).toEqual([420, 90_000]);
    expect(calls[1].summary).toContain('timed out');
    expect(usage).toMatchObject({ inputTokens, outputTokens });
    expect(everything).not.toMatch(/Where is order|did not answer\./);
  });

  test("falls back to the model's side where there is no event, and counts a repeated total once", async ({
    pc,
  }) => {
    pc.placeSamples();
    const records = fixture('transcripts/codex-legacy.jsonl')
      .split('\n')
      .filter((line) => !line.includes('mcp_tool_call_end'));
    const text = records.flatMap((line) => (line.includes('token_count') ? [line, line] : [line])).join('\n');
    const { calls, usage } = await imported(pc, pc.write('t.jsonl', text));
    expect(calls.map(({ line }) => line.split(' ')[0])).toEqual([
      'orders/lookup_order',
      'stock-eu/get_level',
    ]);
    expect(calls[0].result).toEqual({
      content: [{ type: 'text', text: '{"order_id":"K-2210","status":"packed"}' }],
    });
    expect(usage.inputTokens).toBe(36_000);
  });

  test('reads a compressed rollout', async ({ pc }) => {
    const { lines } = await imported(pc, fixturePath('transcripts/codex-legacy.jsonl.zst'));
    expect(lines).toHaveLength(2);
  });
});

describe('bad input', () => {
  test('a BOM, CRLF, blank lines and a 16 MB line are read, and a torn last line is told of', async ({
    pc,
  }) => {
    const text = `\uFEFF${jsonLines(call('a'), answer('a', 'x'.repeat(16e6))).replaceAll('\n', '\r\n\r\n')}{"type":"assi`;
    const { calls, warnings } = await imported(pc, pc.write('t.jsonl', text));
    expect(calls[0].responseBytes).toBeGreaterThan(16e6);
    expect(warnings).toEqual([expect.stringContaining('line 5')]);
  });

  test('a compressed file of several frames, cut short in the last, gives what is whole', async ({ pc }) => {
    const frames = ['a', 'b', 'c'].map((id) => zstdCompressSync(jsonLines(call(id), answer(id, 'ok'))));
    const path = pc.write('t.jsonl.zst', '');
    writeFileSync(path, Buffer.concat(frames).subarray(0, -20));
    expect((await imported(pc, path)).lines).toEqual(['s/t ok', 's/t ok']);
  });

  test('another kind of file is refused, and a failure leaves no trace behind', async ({ pc }) => {
    const store = storeOf(pc);
    const attempt = (path: string) => importTranscript(store, pc.machine, path, () => undefined);
    await expect(attempt(pc.write('other.jsonl', '{"a":1}\n'))).rejects.toThrow(/not a transcript/);
    await expect(attempt(pc.pathOf('absent.jsonl'))).rejects.toThrow(/no such file/);
    await expect(attempt(pc.pathOf('absent.jsonl.zst'))).rejects.toThrow(/no such file/);
    await expect(attempt(pc.write('plain.jsonl.zst', '{"a":1}\n'))).rejects.toThrow(/Cannot read/);
    pc.write('s/subagents/agent-1.jsonl/folder', '');
    await expect(attempt(pc.write('s.jsonl', jsonLines(call('a'), answer('a', 'ok'))))).rejects.toThrow(
      /folder/,
    );
    expect(listTraces(store)).toEqual([]);
  });
});

test("finds this project's sessions, by the folder in their records", async ({ pc }) => {
  const here = (name: string) =>
    fixture(`transcripts/${name}.jsonl`).replace(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(pc.project)}`);
  const claude = pc.write(
    `~/.claude/projects/${pc.project.replace(/[^A-Za-z\d]/g, '-')}/one.jsonl`,
    here('claude-code'),
  );
  const codex = pc.write('~/.codex/sessions/2026/11/03/rollout-a.jsonl', here('codex-legacy'));
  writeFileSync(`${codex}.zst`, 'a plain sibling wins');
  pc.write('~/.codex/archived_sessions/rollout-elsewhere.jsonl', fixture('transcripts/codex-legacy.jsonl'));
  expect((await findTranscripts(pc.machine)).map(({ path }) => path).sort()).toEqual([claude, codex]);
});
