import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withTrace } from '@/lib/traces/resolve';
import { payloadOf } from '@/lib/wire/lines';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { demoServer } from '../support/servers';
import { fileOf, fixture, HEADER, importPath, importText, linesOf, message, store } from './support';

// Written by the first release. It must open in every later one, so it is never edited.
const firstRelease = readFileSync(fixture('version-1.jsonl'), 'utf8');
const counts = () =>
  ['traces', 'events', 'calls'].map((table) => store.prepare(`SELECT count(*) FROM ${table}`).pluck().get());

test('a file of version 1 opens, and is exported as it was', () => {
  const { trace, calls, warnings, exported } = importText(firstRelease);
  expect(trace).toMatchObject({
    source: 'import',
    serverId: null,
    ending: 'closed',
    protocolVersion: '2026-07-28',
  });
  expect(calls.map(({ name, method, status }) => `${name ?? method} ${status}`)).toEqual([
    'server/discover ok',
    'get_order ok',
    'get_order tool-error',
    'rebuild_index ok',
  ]);
  expect([warnings, exported]).toEqual([[], firstRelease]);
});

test('any payload and any time survive the round trip', async () => {
  const payload = fc.oneof(
    fc.uint8Array().map((bytes) => payloadOf(Buffer.from(bytes))),
    fc.string({ unit: 'binary' }).map((raw) => ({ raw })),
    fc
      .constantFrom('{ "id" : 1.0, "method":"a", "n":9007199254740993 }\r', '\ufeff\0\u2028', '')
      .map((raw) => ({ raw })),
  );
  const event = fc.record({
    at: fc.double({ min: 1, max: 4e12, noNaN: true }),
    kind: fc.constantFrom('message', 'stderr', 'http-body'),
    direction: fc.constantFrom('to-server', 'to-client'),
  });
  await fc.assert(
    fc.property(fc.array(fc.tuple(event, payload)), (pairs) => {
      const events = pairs.map(([fields, content], index) => ({ seq: index + 1, ...fields, ...content }));
      const first = importText(linesOf(HEADER, ...events));
      expect(first.events).toEqual(events);
      expect(importText(first.exported).exported).toBe(first.exported);
    }),
  );
});

test('a BOM, CRLF, comments and blank lines change nothing', () => {
  const untidy = `\ufeff# kept for the report\r\n${firstRelease.replaceAll('\n', '\r\n\r\n// next\r\n')}`;
  expect(importText(untidy)).toMatchObject({ warnings: [], exported: firstRelease });
  expect(importText(firstRelease.trimEnd())).toMatchObject({ warnings: [], exported: firstRelease });
});

test('a file cut at any byte imports what is whole, and says so', async () => {
  const bytes = Buffer.from(firstRelease);
  const whole = importText(bytes).events;
  const cuts = fc.oneof(
    fc.integer({ min: bytes.indexOf('\n') + 1, max: bytes.length - 2 }),
    fc.constantFrom(bytes.indexOf('×') + 1, bytes.lastIndexOf('\n', -2) + 1),
  );
  await fc.assert(
    fc.property(cuts, (cut) => {
      const { trace, events, warnings } = importText(bytes.subarray(0, cut));
      const wholeLines =
        bytes
          .subarray(0, cut + 1)
          .toString()
          .split('\n').length - 1;
      expect(events).toEqual(whole.slice(0, wholeLines - 1));
      expect([trace.ending, warnings[0]]).toEqual(['cut-off', expect.stringMatching(/is torn|holds \d+ of/)]);
    }),
    { numRuns: 40 },
  );
});

test('when lines are taken out, the rest are renumbered with their links', () => {
  const { events, calls } = importText(
    linesOf(
      HEADER,
      { seq: 4, ...message(1, 'to-server', { id: 1, method: 'ping' }) },
      { seq: 6, at: 2, kind: 'http-request', direction: 'to-server', detail: { message: 4 } },
      { seq: 7, at: 3, kind: 'http-response', direction: 'to-client', detail: { exchange: 2 } },
      { seq: 9, ...message(4, 'to-client', { id: 1, result: {} }, { exchange: 6 }) },
    ),
  );
  expect(events.map(({ seq, detail }) => [seq, detail])).toEqual([
    [1, undefined],
    [2, { message: 1 }],
    [3, {}],
    [4, { exchange: 2 }],
  ]);
  expect(calls).toMatchObject([{ seq: 1, responseSeq: 4 }]);
});

const many = linesOf(
  HEADER,
  ...Array.from({ length: 9000 }, (_, id) => message(id, 'to-server', { id, method: 'ping' })),
);

test.each([
  ['a newer format', linesOf({ ...HEADER, version: 2 }), /version 2 of the trace format, which is newer/],
  [
    'damage after several batches',
    `${many}{"at":\n${linesOf(message(1, 'to-server', {}))}`,
    /Line 9002 of the file is not valid JSON/,
  ],
  ['an unknown kind', linesOf(HEADER, { at: 1, kind: 'song' }), /Line 2 .* "kind"/],
  ['a message without text', linesOf(HEADER, { at: 1, kind: 'message' }), /Line 2 .* "raw"/],
  [
    'a header value that is no text',
    linesOf(HEADER, { at: 1, kind: 'http-request', detail: { headers: { a: 1 } } }),
    /"detail.headers.a"/,
  ],
  [
    'a config of the wrong shape',
    linesOf({ ...HEADER, config: { transport: 'stdio', command: 'x' } }),
    /"config.args"/,
  ],
  ['a torn header', firstRelease.slice(0, 60), /header of the file is torn/],
  ['no header', firstRelease.slice(firstRelease.indexOf('\n')), /is not a trace/],
  ['an empty file', '\n', /is empty/],
  ['UTF-16', Buffer.from(`\ufeff${firstRelease}`, 'utf16le'), /not UTF-8/],
])('%s is refused, and the store stays as it was', (_, content, reason) => {
  const before = counts();
  expect(() => importText(content)).toThrow(
    expect.objectContaining({ code: 'invalid-input', message: expect.stringMatching(reason) }),
  );
  expect(counts()).toEqual(before);
});

test('a folder or a missing file is named as such', () => {
  expect(() => importPath(import.meta.dirname)).toThrow('it is a folder');
  expect(() => importPath('nowhere.jsonl')).toThrow('there is no such file');
});

test('an export masks well-known tokens, also after an escape, and leaves other text alone', () => {
  const github = `ghp_${'a1'.repeat(18)}`;
  const harmless = `task-${'b'.repeat(40)} iVBOR${'AKIA'.padEnd(20, 'Q')}w0KGgo`;
  const key = `-----BEGIN PRIVATE KEY-----\n${'MIIE'.repeat(16)}\n-----END PRIVATE KEY-----`;
  const { exported, events } = importText(
    linesOf(
      { ...HEADER, name: github },
      message(1, 'to-client', { id: 1, result: [`a\n${github}`, key, harmless] }),
    ),
  );
  const [header, event] = exported
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events[0].raw).toContain(github);
  expect([header.name, event.masked]).toEqual(['{{masked:github-token}}', ['github-token', 'private-key']]);
  expect(JSON.parse(event.raw).result).toEqual([
    'a\n{{masked:github-token}}',
    '{{masked:private-key}}',
    harmless,
  ]);
});

test("two files open side by side as imports, in stores that go away, and the user's is unchanged", async () => {
  const before = counts();
  const claimsTrust = fileOf(linesOf({ ...HEADER, source: 'dashboard', serverId: 'demo' }));
  const paths = await withTrace(store, fixture('version-1.jsonl'), (left, first) =>
    withTrace(store, claimsTrust, (right, second) => {
      expect([first.callCount, second.source, second.serverId]).toEqual([4, 'import', null]);
      return [left.name, right.name];
    }),
  );
  expect([paths.filter(existsSync), counts()]).toEqual([[], before]);
  await expect(withTrace(store, 'nothing', () => {})).rejects.toThrow('no trace or file named nothing');
});

test('a real session goes from one store to another by the command line, byte for byte', async () => {
  const [here, there] = [testSandbox(), testSandbox()];
  await runCli(here, ['call', 'get_order', '--args', '{"orderId":"ORD-1001"}', '--', ...demoServer]);
  const { stdout: file } = await runCli(here, ['traces', 'export', 'last']);
  expect(file).toContain('Folding loupe');
  const { id } = (await runCli(there, ['traces', 'import', '-', '--json'], { input: file })).json();
  await runCli(there, ['traces', 'export', id, '-o', 'copy.jsonl']);
  const copy = join(there.project, 'copy.jsonl');
  expect([readFileSync(copy, 'utf8'), statSync(copy).mode & 0o777]).toEqual([file, 0o600]);

  const failed = await runCli(there, ['traces', 'export', id, '-o', 'missing/copy.jsonl']);
  expect(failed).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot write missing/copy.jsonl'),
  });
  expect(readdirSync(there.project)).toEqual(['copy.jsonl']);
});
