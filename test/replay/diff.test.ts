import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { canonicalJson } from '@/lib/json/canonical';
import { parseJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';
import { type CompareOptions, compareRuns } from '@/lib/replay/compare';
import { parseIgnoreRule } from '@/lib/replay/diff/ignore-rules';
import { diffJson } from '@/lib/replay/diff/json-diff';
import { toJUnit } from '@/lib/replay/junit';
import { Mapper } from '@/lib/replay/mappings';
import { pairRuns } from '@/lib/replay/pairing';
import type { Recording } from '@/lib/replay/recording';
import { type MadeUpCall, text, traceOf, traceOfFrames } from './made-up-traces';

const [MONDAY, FRIDAY] = [Date.UTC(2027, 0, 4, 9, 30, 15), Date.UTC(2027, 0, 8, 17, 5, 40)];
const [A, B, C] = [
  '3f2b8c1e-7a4d-4e9b-b1c6-0d5e8f7a2c34',
  '9c1d5e7f-2b3a-4c8d-a6e0-f4b7d9c2e815',
  'c7e4a1b9-5d2f-4a6c-9e3b-8f1d0c6a7b52',
];

function compareTraces(before: Recording, after: Recording, options: CompareOptions = {}) {
  return compareRuns(before, after, pairRuns(before, after, options.mappings ?? []).pairs, options);
}

const compare = (before: MadeUpCall[], after: MadeUpCall[], options?: CompareOptions) =>
  compareTraces(traceOf(before, MONDAY), traceOf(after, FRIDAY), options);

/** Each difference of one call's two results, as `path verdict`. */
function verdicts(tool: string, before: unknown, after: unknown, options?: CompareOptions) {
  const [step] = compare([[tool, {}, before]], [[tool, {}, after]], options).steps;
  return step.differences.map(({ path, excuse, kind }) => `${path} ${excuse ?? kind}`);
}

describe('structure', () => {
  test('looks inside JSON held in text, whatever its layout', () => {
    expect(
      verdicts('t', text('{"a":1,"b":{"c d":[1,2]}}'), text('{ "b": {"c d": [1, 3]}, "a": 1.0 }')),
    ).toEqual(["$.content[0].text.b['c d'][1] changed"]);
  });

  test('tells big integers apart, and a number from its text', () => {
    expect(verdicts('t', parseJson('{"n":9007199254740993}'), parseJson('{"n":9007199254740992}'))).toEqual([
      '$.n changed',
    ]);
    expect(verdicts('t', { n: 1, o: '{"a":1}' }, { n: '1', o: { a: 1 } })).toEqual([
      '$.n changed',
      '$.o changed',
    ]);
  });

  test('an insertion is one difference, and so is a new order', () => {
    expect(verdicts('t', { l: ['a', 'b', 'c'] }, { l: ['x', 'a', 'b', 'c'] })).toEqual(['$.l[0] added']);
    expect(verdicts('t', { l: ['a', 'b', 'c'] }, { l: ['c', 'a', 'b'] })).toEqual(['$.l reordered']);
    expect(verdicts('t', { l: [1, 2, 3, 3] }, { l: [1, 3, 3, 3] })).toEqual(['$.l[1] changed']);
  });

  test('finds a difference exactly when two values are not equal', async () => {
    const leaf = fc.constantFrom<JsonValue>(0, 1, 'a', 'b', null);
    const { value } = fc.letrec<{ value: JsonValue }>((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        leaf,
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('id', 'name', '__proto__'), tie('value')),
      ),
    }));
    await fc.assert(
      fc.property(value, value, (before, after) => {
        let count = 0;
        diffJson(before, structuredClone(before), () => expect.unreachable());
        diffJson(before, after, () => count++);
        expect(count === 0).toBe(canonicalJson(before) === canonicalJson(after));
      }),
      { numRuns: 500 },
    );
  });

  test('refuses nesting past the limit', () => {
    const deep = (leaf: string) => parseJson(`{"a":${'['.repeat(600)}${leaf}${']'.repeat(600)}}`);
    expect(() => verdicts('t', deep('1'), deep('2'))).toThrow(/500 levels/);
  });
});

describe('timestamps', () => {
  const forms: Record<string, (date: Date) => unknown> = {
    iso: (date) => date.toISOString(),
    offset: (date) => new Date(+date + 7_200_000).toISOString().replace('Z', '123+02:00'),
    sql: (date) => date.toISOString().slice(0, 19).replace('T', ' '),
    http: (date) => date.toUTCString(),
    node: (date) => `modified: ${date}`,
    locale: (date) => date.toLocaleString('en-US'),
    clock: (date) => `created at ${date.toLocaleTimeString('en-US')}.`,
    name: (date) => `backup-${+date}.zip`,
    milliseconds: (date) => +date,
    seconds: (date) => +date / 1000 + 0.25,
  };

  test.each(Object.entries(forms))('%s is volatile only within its own run on both sides', (_name, print) => {
    const at = (ms: number) => ({ at: print(new Date(ms)) });
    expect(verdicts('t', at(MONDAY), at(FRIDAY))).toEqual(['$.at timestamp']);
    expect(verdicts('t', at(MONDAY), at(FRIDAY + 600_000))).toEqual(['$.at changed']);
    expect(verdicts('t', at(MONDAY - 600_000), at(FRIDAY))).toEqual(['$.at changed']);
  });

  test('a different due date fails, and so does a word beside a timestamp', () => {
    expect(verdicts('t', { due: '2027-02-01' }, { due: '2027-02-02' })).toEqual(['$.due changed']);
    const line = (word: string, ms: number) => text(`${word} at ${new Date(ms).toISOString()}`);
    expect(verdicts('t', line('Paid', MONDAY), line('Lost', FRIDAY))).toEqual(['$.content[0].text changed']);
  });

  test('a timestamp that changes its unit, or loses its time, is a change', () => {
    const iso = (ms: number) => new Date(ms).toISOString();
    expect(verdicts('t', { at: MONDAY / 1000 }, { at: FRIDAY })).toEqual(['$.at changed']);
    expect(verdicts('t', { at: iso(MONDAY) }, { at: iso(FRIDAY).slice(0, 10) })).toEqual(['$.at changed']);
  });

  test('a date that moves by a day fails, even when it is tomorrow in UTC', ({ onTestFinished }) => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    onTestFinished(() => void vi.unstubAllEnvs());
    const evening = Date.UTC(2027, 0, 5, 2);
    const run = (due: string, at: number) => traceOf([['t', {}, { due }]], at);
    const outcome = (due: string, at: number) =>
      compareTraces(run('2027-01-04', evening), run(due, at)).outcome;
    expect(outcome('2027-01-05', evening + 60_000)).toBe('different');
    expect(outcome('2027-01-05', evening + 86_400_000)).toBe('same');
  });

  test('strict mode counts them', () => {
    expect(
      compare([['t', {}, { at: MONDAY }]], [['t', {}, { at: FRIDAY }]], { isStrict: true }).outcome,
    ).toBe('different');
  });
});

describe('generated ids', () => {
  const digest = (word: string) => createHash('sha256').update(word).digest('hex');

  test.each([
    ['create_order', { id: A }, { id: B }],
    ['checkout', { orderId: 'ord_x81Kq2Lp' }, { orderId: 'ord_7TmZ09aa' }],
    ['create_customer', { customerId: A }, { customerId: B }],
    ['get_order', { requestId: A }, { requestId: B }],
    ['add_note', text('Saved note 7f3a9c1e.'), text('Saved note 20481937.')],
    ['open_cart', { carts: { [A]: { size: 0 } } }, { carts: { [B]: { size: 0 } } }],
  ])('%s: a new id is volatile', (tool, before, after) => {
    expect(verdicts(tool, before, after)).toEqual([expect.stringMatching(/ generated-id$/)]);
  });

  test.each([
    ['get_order', { customerId: 'C-1001' }, { customerId: 'C-1002' }],
    ['get_order', { customerId: 1001 }, { customerId: 1002 }],
    ['get_order', { customerId: A }, { customerId: B }],
    ['create_order', { customer: { id: 'cus_8f3a2b91' } }, { customer: { id: 'cus_77aa01bc' } }],
    ['update_order', { buyerId: A }, { buyerId: B }],
    ['get_order', { productId: A }, { productId: B }],
    ['hash_file', text(digest('a')), text(digest('b'))],
    ['read_file', text(`key = ${A}`), text(`key = ${B}`)],
    ['encode', { output: 'aGVsbG8x2Q' }, { output: 'd29ybGQx3Q' }],
    ['create_job', { id: 'job_x81Kq2Lp' }, { id: 'err_7TmZ09aa' }],
  ])('%s: %j is a real change', (tool, before, after) => {
    expect(verdicts(tool, before, after)).toEqual([expect.stringMatching(/ changed$/)]);
  });

  test('ids must map one to one, and be new to each run', () => {
    const run = (first: string, second: string): MadeUpCall[] => [
      ['create', { n: 1 }, { id: first }],
      ['create', { n: 2 }, { id: second }],
    ];
    expect(compare(run(A, B), run(C, C)).totals).toMatchObject({ changed: 2 });
    expect(compare(run(A, B), run(B, A)).totals).toMatchObject({ changed: 2 });
    expect(compare(run(A, A), run(B, A)).outcome).toBe('different');
  });

  test("a counter's id is volatile where it was made and then used, and a count beside it is not", () => {
    const run = (id: number, total: number): MadeUpCall[] => [
      ['create_note', {}, { id }],
      ['get_note', { id }, { id, total }],
    ];
    expect(compare(run(7, 1), run(8, 1)).outcome).toBe('same');
    expect(compare(run(7, 7), run(8, 8)).steps[1].differences[0]).toMatchObject({ path: '$.total' });
    expect(compare(run(7, 7), run(8, 8)).outcome).toBe('different');
  });
});

describe('rules, mappings and credentials', () => {
  const [before, after] = [text({ "it's": [{ eta: 1, n: 1 }] }), text({ "it's": [{ eta: 2, n: 2 }] })];

  test('a rule covers what it selects, for its own tool only', () => {
    const excuses = (rule: string) =>
      verdicts('t', before, after, { ignoreRules: [rule] }).map((line) => line.split(' ').at(-1));
    expect(excuses('$..eta')).toEqual(['changed', 'ignored']);
    expect(excuses('t:$.content')).toEqual(['ignored', 'ignored']);
    expect(excuses('other:$')).toEqual(['changed', 'changed']);
    expect(() => parseIgnoreRule('eta')).toThrow(/not an ignore rule/);
  });

  test('the path of any difference works as a rule for it', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (key) => {
        const sides = [{ o: { [key]: 1 } }, { o: { [key]: 2 } }] as const;
        const path = verdicts('t', ...sides)[0].replace(/ changed$/, '');
        expect(verdicts('t', ...sides, { ignoreRules: [path] })).toEqual([`${path} ignored`]);
      }),
    );
  });

  test('a mapping rewrites whole names, once', () => {
    const mapper = new Mapper([
      { from: '/tmp/a', to: '/tmp/a/b' },
      { from: 'b', to: 'c' },
    ]);
    expect(mapper.text('/tmp/a/x /tmp/ab /tmp/a-2 file:///tmp/a')).toBe(
      '/tmp/a/b/x /tmp/ab /tmp/a-2 file:///tmp/a/b',
    );
  });

  test('a placeholder is not compared, but the text around it is', () => {
    const masked = { auth: 'Bearer {{masked:TOKEN}}' };
    expect(verdicts('t', masked, masked)).toEqual(['$.auth masked']);
    expect(verdicts('t', masked, { auth: 'Bearer a.b/c' })).toEqual(['$.auth masked']);
    expect(verdicts('t', masked, { auth: 'Basic {{masked:TOKEN}}' })).toEqual(['$.auth changed']);
  });
});

describe('pairing', () => {
  const sum = (a: number, result = a): MadeUpCall => ['sum', { a }, { result }];

  test('goes by call, and not by position', () => {
    const { steps } = compare([sum(1), sum(2), ['gone', {}, {}]], [['fresh', {}, {}], sum(2), sum(1)]);
    expect(steps.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'sum same',
      'sum same',
      'gone changed',
      'fresh changed',
    ]);
  });

  test('shows how the arguments of otherwise unmatched calls differ', () => {
    expect(compare([sum(1)], [sum(2, 1)]).steps[0].differences).toMatchObject([
      { path: '$.request.arguments.a' },
    ]);
  });

  test('joins pages, whatever their cursors and sizes', () => {
    const pages = (cursor: string, ...lists: string[][]) =>
      traceOfFrames(
        lists.flatMap((names, id) => [
          { jsonrpc: '2.0', id, method: 'tools/list', params: id > 0 ? { cursor } : {} },
          {
            jsonrpc: '2.0',
            id,
            result: { tools: names.map((name) => ({ name })), nextCursor: id === 0 ? cursor : null },
          },
        ]),
      );
    expect(compareTraces(pages('', ['a'], ['b', 'c']), pages('x', ['a', 'b'], ['c'])).totals).toMatchObject({
      same: 1,
      skipped: 0,
    });
    expect(
      compareTraces(pages('', ['a'], ['b']), pages('x', ['a'], ['c'])).steps[0].differences,
    ).toMatchObject([
      { path: "$.tools[?@.name=='b']", kind: 'removed' },
      { path: "$.tools[?@.name=='c']", kind: 'added' },
    ]);
  });

  test('takes each request of a batch by itself', () => {
    const ids = [1, 2];
    const batch = traceOfFrames([
      ids.map((id) => ({
        jsonrpc: '2.0',
        id,
        method: 'tools/call',
        params: { name: 'sum', arguments: { a: id } },
      })),
      ids.toReversed().map((id) => ({ jsonrpc: '2.0', id, result: { result: id } })),
    ]);
    expect(compareTraces(batch, traceOf([sum(1), sum(2, 5)])).steps.map(({ status }) => status)).toEqual([
      'same',
      'changed',
    ]);
  });

  test('JUnit masks well-known tokens', () => {
    const token = `ghp_${'a1'.repeat(18)}`;
    const xml = toJUnit(compare([['t', {}, text('none')]], [['t', {}, text(`use ${token}`)]]));
    expect(xml).toContain('use {{masked:github-token}}');
    expect(xml).not.toContain(token);
  });

  test("JUnit keeps a server's text as text", () => {
    const xml = toJUnit(compare([['<a>\u001b', {}, { v: '"&' }]], [['<a>\u001b', {}, { v: ']]>' }]]));
    expect(xml).toContain('name="1. &#60;a&#62;\ufffd"');
    expect(xml).toContain('failures="1"');
    expect(xml).not.toContain(']]>');
  });
});
