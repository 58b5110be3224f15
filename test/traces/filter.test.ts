import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainFilter, timeRangeOf, tryParseFilter, withTimeRange } from '@/lib/traces/filter/explain';
import { parseFilter, quote } from '@/lib/traces/filter/parse';
import { StoreSearch } from '@/lib/traces/filter/store-search';
import { TraceSearch } from '@/lib/traces/filter/trace-search';
import { readRows } from '@/lib/traces/waterfall/read-rows';
import type { SortKey } from '@/lib/traces/waterfall/row';
import { Script, textResult } from './scripted';

function find(script: Script, filter: string, sort?: SortKey) {
  const search = new TraceSearch(script.store, script.flush(), parseFilter(filter), sort);
  search.advance();
  return search.seqs(0, search.count);
}

describe('reading a filter', () => {
  test('it is explained in words', () => {
    expect(explainFilter(parseFilter('tool:a,b* -is:ok duration>1.5s tokens>=10k "two words" !x'))).toBe(
      'tool a or b*, not succeeded, taking over 1.5 s, at least 10,000 tokens, containing “two words”, not containing “x”',
    );
  });

  test.each(['-32601', 'https://example.test/a', '"id":5', '--force', 'a:b'])('%s is text', (text) => {
    expect(parseFilter(text)).toEqual([{ field: 'text', negated: false, text }]);
  });

  test.each([
    'is:eror',
    'duration>',
    'duration=5',
    'duration > 5',
    'tokens>5s',
    'size>1,5',
    'tool:',
    'from:me',
  ])('%s is refused with a hint', (filter) =>
    expect(tryParseFilter(filter).problem).toMatchObject({ code: 'usage', hint: expect.any(String) }),
  );

  test('any text can be quoted', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (text) => {
        expect(parseFilter(quote(text))).toEqual([{ field: 'text', negated: false, text }]);
      }),
    );
  });

  test('a time range replaces the one before', () => {
    const filter = withTimeRange(withTimeRange('is:error', [1, 2]), [1500, 2250.5]);
    expect(filter).toBe('is:error at>1.5s at<2.2505s');
    expect(timeRangeOf(parseFilter(filter), 9000)).toEqual([1500, 2250.5]);
  });
});

describe('filtering a trace', () => {
  const script = new Script();
  const user = script.call('get_user', { name: 'Ada' }, 'born in London');
  const users = script.call('get_users', {}, 'many words '.repeat(2000), 700);
  const refund = script.call('refund', { order: 7 }, textResult('no such order', { isError: true }));
  const job = script.client({
    id: 1,
    method: 'tools/call',
    params: { name: 'job', _meta: { progressToken: 1 } },
  });
  const progress = script.server({
    method: 'notifications/progress',
    params: { progressToken: 1, progress: 1 },
  });
  const log = script.log('disk is 100% full');
  script.wait(3000);
  script.server({ id: 1, error: { code: -32603, message: 'gave up' } });
  const stderr = script.event({ kind: 'stderr', raw: 'London calling' });
  const exit = script.event({ kind: 'exit', detail: { code: 3 } });
  const all = [user, users, refund, job, stderr, exit];
  const without = (...seqs: number[]) => all.filter((seq) => !seqs.includes(seq));

  test.each<[string, number[]]>([
    ['london', [user, stderr]],
    ['ada london', [user]],
    ['london -ada', [stderr]],
    ['-london', without(user, stderr)],
    ['get_user', [user, users]],
    ['tool:get_user', [user]],
    ['tool:GET_*', [user, users]],
    ['tool:get_user,refund', [user, refund]],
    ['-tool:job', without(job)],
    ['method:tools/call', [user, users, refund, job]],
    ['method:progress', [progress]],
    ['-method:tools', [stderr, exit]],
    ['is:error', [refund, job, exit]],
    ['-is:error', [user, users, stderr]],
    ['is:log tool:job', [log]],
    ['is:log,stderr', [log, stderr]],
    ['from:server', [stderr]],
    ['-32603', [job]],
    ['0%', [log]],
    ['g_t', []],
    ['duration>500', [users, job]],
    ['duration>1s', [job]],
    ['-duration>500', without(users, job)],
    ['size>10kb', [users]],
    ['tokens>1k', [users]],
    ['tokens<100 is:error', [refund, job]],
    ['-tokens>1k', without(users)],
    ['at>1s at<2s', [job]],
  ])('%s', (filter, seqs) => expect(find(script, filter)).toEqual(seqs));

  test('any filter is refused with a hint, or runs, and its negation passes just the other rows', async () => {
    const piece = fc.constantFrom(
      ...'tool: method: is: from: duration size tokens at > <= : , * % _ [ \\ " \' ( 0 1.5 1e999 k ms error get london 订 \0 \ud800'.split(
        ' ',
      ),
    );
    const word = fc.string({ unit: piece, minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.property(word, (filter) => {
        const { problem } = tryParseFilter(filter);
        if (problem) return void expect(problem).toMatchObject({ code: 'usage', hint: expect.any(String) });
        fc.pre(parseFilter(filter).length === 1);
        const passed = find(script, filter);
        expect(find(script, `!${filter}`)).toEqual(without(...passed));
      }),
      { numRuns: 500 },
    );
  });

  test('rows sort by a column, largest first', () => {
    expect(find(script, 'is:call', 'duration').slice(0, 2)).toEqual([job, users]);
    expect(find(script, '', 'tokens')[0]).toBe(users);
    expect(find(script, '', 'size')[0]).toBe(users);
  });

  test('a preview shows where the text is', () => {
    expect(readRows(script.store, script.id, [user], 'london')[0].preview).toContain('born in London');
  });
});

describe('finding text however it is spelt', () => {
  const asPython = (json: string) =>
    json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

  test('a two-character Chinese word, plain, escaped, and escaped inside JSON in text', () => {
    const script = new Script();
    script.call('other', {}, '订 单');
    const plain = script.call('plain', {}, '您的订单已发货');
    const escaped = script.server(asPython('{"jsonrpc":"2.0","method":"x","params":{"a":"您的订单"}}'));
    const nested = script.call('nested', {}, asPython('{"status":"订单"}'));
    expect(find(script, '订单')).toEqual([plain, escaped, nested]);
  });

  test('other alphabets ignore case too, and bytes that are not UTF-8 are searched', () => {
    const script = new Script();
    const russian = script.call('a', {}, 'ОШИБКА');
    const latin1 = script.event({
      kind: 'stderr',
      rawBase64: Buffer.from('café closed', 'latin1').toString('base64'),
    });
    expect(find(script, 'ошибка')).toEqual([russian]);
    expect(find(script, 'closed')).toEqual([latin1]);
  });

  test('any text in a result is found', async () => {
    const { store } = new Script();
    await fc.assert(
      fc.property(
        fc.string({ unit: 'grapheme', minLength: 1 }),
        fc.string({ minLength: 1 }),
        (wide, ascii) => {
          const script = new Script(store);
          const seq = script.client({ id: 1, method: 'tools/call' });
          script.server(
            asPython(JSON.stringify({ jsonrpc: '2.0', id: 1, result: textResult(`${wide} ${ascii}`) })),
          );
          expect(find(script, `${quote(wide)} ${quote(ascii)}`)).toEqual([seq]);
        },
      ),
    );
  });
});

test('a search keeps up with a live trace', () => {
  const script = new Script();
  const slow = script.client({ id: 1, method: 'tools/call', params: { name: 'slow' } });
  const trace = script.flush();
  const searches = ['is:running', 'is:error', 'slow'].map(
    (filter) => new TraceSearch(script.store, trace, parseFilter(filter)),
  );
  const found = () => searches.map((search) => (search.advance(), search.seqs(0, 10)));
  expect(found()).toEqual([[slow], [], [slow]]);
  script.server({ id: 1, result: textResult('too slow', { isError: true }) });
  script.flush();
  expect(found()).toEqual([[], [slow], [slow]]);
});

test('a search goes through all traces, even those that were written at the same time', () => {
  const first = new Script();
  const second = new Script(first.store);
  for (let round = 0; round < 3; round++)
    for (const script of [first, second]) {
      script.call('echo', {}, script === first || round === 1 ? 'needle' : 'hay');
      script.flush();
    }
  const search = new StoreSearch(first.store, parseFilter('needle'), { perTrace: 2, total: 10 });
  expect(
    search
      .advance()
      .traces.map(({ trace, rows, hasMore }) => [trace.id, rows.map(({ seq }) => seq), hasMore]),
  ).toEqual([
    [second.id, [3], false],
    [first.id, [1, 3], true],
  ]);
});

test('traces that were written at the same time keep their matches apart', () => {
  const first = new Script();
  const second = new Script(first.store);
  for (const [script, line] of [
    [first, 'hay'],
    [second, 'hay'],
    [second, 'needle'],
    [first, 'hay'],
    [first, 'needle'],
    [second, 'hay'],
  ] as const) {
    script.event({ kind: 'stderr', raw: line });
    script.flush();
  }
  expect([find(first, 'needle'), find(second, 'needle')]).toEqual([[3], [2]]);
});
