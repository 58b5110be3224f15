import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';
import { Answer } from '@/lib/results/answer';
import { answerLines, compareLines } from '@/lib/results/compare';
import { parseMarkdown } from '@/lib/results/markdown';
import { checkOutput } from '@/lib/results/output-check';
import { hitsOf, matchAnswer, valuesOf } from '@/lib/results/query';
import { searchAnswer } from '@/lib/results/search';
import { WINDOW_ROWS, Windows } from '@/lib/results/windows';

const text = (value: string) => ({ type: 'text', text: value });
const answerOf = (...content: JsonValue[]) => new Answer({ result: { content } });
const kinds = (answer: Answer) =>
  answer.blocks.map((block) => `${block.title}: ${block.kind === 'text' ? block.form : block.kind}`);

describe('blocks', () => {
  test('each kind of content is recognised, and an unknown one is kept', () => {
    const answer = answerOf(
      text('# a comment\nx = 1'),
      text('## Title'),
      text(' {"a":1}'),
      text('[not JSON'),
      { type: 'image', data: 'AAA=', mimeType: 'image/png' },
      { type: 'resource', resource: { uri: 'a://b', blob: 'AA==', mimeType: 'audio/wav' } },
      { type: 'resource_link', uri: 'a://c', name: 'c' },
      { type: 'text', text: 7 },
    );
    expect(kinds(answer)).toEqual([
      'Text: plain',
      'Text: markdown',
      'Text: json',
      'Text: plain',
      'Image: image',
      'Resource: audio',
      'Link: link',
      'Unknown content: json',
    ]);
    expect(answer.blocks.slice(4, 6)).toMatchObject([
      { bytes: 2 },
      { bytes: 1, pointer: '/result/content/5/resource/blob' },
    ]);
  });

  test('structured content shows once, unless the text disagrees with it', () => {
    const withText = (json: string) =>
      kinds(new Answer({ result: { content: [text(json)], structuredContent: { a: 1 } } }));
    expect(withText('{ "a": 1 }')).toEqual(['Text and structured content: json']);
    expect(withText('{"a":2}')).toEqual(['Text: json', 'Structured content: json']);
  });

  test('prompts, resources, errors and other results have blocks too', () => {
    expect(
      new Answer({ result: { messages: [{ role: 'user', content: text('Hi') }] } }).blocks,
    ).toMatchObject([{ text: 'Hi', note: 'user' }]);
    expect(kinds(new Answer({ result: { contents: [{ uri: 'a://b', text: 'Hi' }] } }))).toEqual([
      'Resource: plain',
    ]);
    expect(kinds(new Answer({ result: { tools: [] } }))).toEqual(['Result: json']);
    expect(new Answer({ error: { code: -1, message: 'No', data: [1] } }).outline(50)).toMatchObject({
      error: 'No (-1)',
      blocks: [{ text: '[1]' }],
    });
  });

  test('an outline is small, however large or many the blocks', () => {
    const outline = answerOf(text('x'.repeat(1e6)), ...Array(500).fill(text('y'.repeat(15_000)))).outline(
      9e6,
    );
    expect(outline.omitted).toBe(401);
    expect(JSON.stringify(outline).length).toBeLessThan(150_000);
  });
});

test('the windows of a text join up to all of it', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'grapheme', size: 'medium', maxLength: 400 }), {
        minLength: 250,
        maxLength: 300,
      }),
      (lines) => {
        const whole = lines.join('\n');
        const windows = new Windows(answerOf(text(whole)));
        const read = (start: number) => windows.read({ pointer: '/result/content/0/text', start });
        const starts = Array.from(
          { length: Math.ceil(read(0).count / WINDOW_ROWS) },
          (_, index) => index * WINDOW_ROWS,
        );
        expect(starts.flatMap((start) => read(start).rows).join('')).toBe(whole.replace(/\r?\n/g, ''));
      },
    ),
    { numRuns: 5 },
  );
});

describe('search and query', () => {
  const answer = answerOf(
    text('one\ntwo (x)\nTwo 名前'),
    text(`{"rows":[{"id":9223372036854775001,"it's":"two"},{"id":2}]}`),
  );
  const found = (term: string) =>
    searchAnswer(answer, term, false).hits.map((hit) => `${hit.where} ${hit.text}`);

  test('a search is literal, ignores case, and names the line or the path', () => {
    expect(found('two')).toEqual(['line 2 two (x)', 'line 3 Two 名前', `$.rows[0]["it's"] two`]);
    expect(found('(x')).toEqual(['line 2 two (x)']);
    expect(found('775001')).toEqual(['$.rows[0].id 9223372036854775001']);
    expect(found('"id":2')).toHaveLength(1);
    expect(found('absent')).toEqual([]);
  });

  test('every match is counted, and the first thousand are listed', () => {
    const { total, hits } = searchAnswer(answerOf(text('a\n'.repeat(5000))), 'a', false);
    expect([total, hits.length, hits[999].where]).toEqual([5000, 1000, 'line 1000']);
  });

  test('a query selects from the JSON in a text, with every digit', () => {
    expect(valuesOf(matchAnswer(answer, '$.rows[?@.id > 5].*', false))).toBe(
      '[\n  9223372036854775001,\n  "two"\n]',
    );
    expect(hitsOf(matchAnswer(answer, '$.content[0].type', false)).hits).toMatchObject([
      { pointer: '/result', place: '/content/0/type' },
    ]);
    expect(() => matchAnswer(answer, '$.[', false)).toThrow(/not a JSONPath query/);
  });
});

describe('comparing', () => {
  const changes = (before: Answer, after: Answer) =>
    compareLines(answerLines(before), answerLines(after))
      .rows.filter((row) => /added|removed/.test(row.kind))
      .map((row) => `${row.kind} ${row.text.trim()}`);

  test('JSON is compared by its values and not its layout', () => {
    expect(changes(answerOf(text('{"b":1,"a":2}')), answerOf(text('{ "a": 2, "b": 1 }')))).toEqual([]);
    expect(changes(answerOf(text('[9007199254740992]')), answerOf(text('[9007199254740993]')))).toEqual([
      'removed 9007199254740992',
      'added 9007199254740993',
    ]);
  });

  test('a change in an image, in the error flag or far along a line is seen', () => {
    const image = (data: string) => answerOf({ type: 'image', data, mimeType: 'image/png' });
    expect(changes(image('AAAA'), image('AAAB'))).toHaveLength(2);
    expect(
      changes(answerOf(text('a')), new Answer({ result: { content: [text('a')], isError: true } })),
    ).toEqual(['added ── Tool error']);
    expect(
      changes(answerOf(text(`${'x'.repeat(9000)}old`)), answerOf(text(`${'x'.repeat(9000)}new`)))[1],
    ).toContain('xnew');
  });
});

test('Markdown keeps HTML as text, loads no image and links only to the web', () => {
  const tree = JSON.stringify(
    parseMarkdown(
      '<img src=x>\n\n![logo](https://example.com/a.png) [a](javascript:void(0)) [b](/api) **c**',
    ),
  );
  expect([...tree.matchAll(/"tagName":"(\w+)"/g)].map(([, name]) => name)).toEqual([
    'p',
    'a',
    'span',
    'span',
    'strong',
  ]);
  expect([...tree.matchAll(/"href":"(.*?)"/g)].map(([, href]) => href)).toEqual([
    'https://example.com/a.png',
  ]);
  expect(tree).toContain('"value":"<img src=x>"');
});

test('structured content is checked against the output schema', () => {
  const tool = { outputSchema: parseJson('{"properties":{"stock":{"type":"integer"}}}') };
  expect(checkOutput(tool, { structuredContent: { stock: 1 } })).toEqual({ issues: [] });
  expect(checkOutput(tool, { structuredContent: { stock: '1' } })?.issues).toEqual([
    { pointer: '/stock', message: 'Must be a whole number.' },
  ]);
  expect(checkOutput(tool, { content: [] })?.issues[0].message).toMatch(/no structured content/);
  expect(checkOutput(tool, { content: [], isError: true })).toBeUndefined();
});
