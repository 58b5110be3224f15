import { expect, test } from 'vitest';
import { compareSnapshots, snapshotOf } from '@/lib/cost/compare';
import { countTool } from '@/lib/cost/count';
import { schemaChanges } from '@/lib/cost/schema-changes';
import { object, tool } from './tools';

const string = { type: 'string' };
const compare = (before, after) =>
  compareSnapshots(...[before, after].map((tools) => snapshotOf({ name: 's', tools }, {})));
const card = (rest = {}) => object({ kind: { const: 'card' }, last4: string }, rest);
const bank = object({ kind: { const: 'bank' }, iban: string });

test('tools added, removed and changed add up to the change in tokens', () => {
  const longer = tool('b', { description: 'Does the b job, and now rather more besides.' });
  const { tokens, tools, breaking } = compare(
    [tool('a'), tool('b'), tool('same')],
    [tool('same'), longer, tool('c')],
  );
  expect(tools.map(({ name, kind }) => `${name} ${kind}`)).toEqual(['a removed', 'c added', 'b changed']);
  expect(tools[2].description).toEqual({ before: 'Does the b job.', after: longer.description });
  expect(tokens.change).toBe(
    countTool(longer) - countTool(tool('b')) + countTool(tool('c')) - countTool(tool('a')),
  );
  expect(breaking).toBe(1);
});

test('the order of tools and keys is no change', () => {
  const reversed = Object.fromEntries(Object.entries(tool('a')).reverse());
  expect(compare([tool('a'), tool('b')], [tool('b'), reversed]).tools).toEqual([]);
});

// Each row narrows the schema: that breaks an input, while the way back does not.
test.each([
  ['a required parameter', object({ a: string }), object({ a: string }, { required: ['a'] })],
  ['an integer', { type: 'number' }, { type: 'integer' }],
  ['no null', { anyOf: [string, { type: 'null' }] }, string],
  ['fewer values', { enum: ['a', 'b'] }, { enum: ['a'] }],
  ['listed values', string, { ...string, enum: ['a'] }],
  ['a lower maximum', { maximum: 100 }, { maximum: 50 }],
  ['a higher minimum', { minLength: 1 }, { minLength: 2 }],
  ['a pattern', string, { ...string, pattern: '^a' }],
  ['a closed object', object(), object({}, { additionalProperties: false })],
  ['narrower items', { type: 'array', items: {} }, { type: 'array', items: string }],
  ['a narrower branch', { oneOf: [card(), bank] }, { oneOf: [bank, card({ required: ['last4'] })] }],
  ['one branch fewer', { oneOf: [card(), bank] }, { oneOf: [bank] }],
])('%s breaks callers, and undoing it does not', (_name, wide, narrow) => {
  const breaks = (before, after) =>
    schemaChanges('input', object({ p: before }), object({ p: after })).some(({ isBreaking }) => isBreaking);
  expect([breaks(wide, narrow), breaks(narrow, wide)]).toEqual([true, false]);
});

test('a change is named by its path, through references and recursion', () => {
  const tree = (label) =>
    object(
      { root: { $ref: '#/$defs/N' } },
      { $defs: { N: object({ label, child: { $ref: '#/$defs/N' } }) } },
    );
  expect(schemaChanges('input', tree(string), tree({ type: 'number' }))).toEqual([
    { message: 'root.label changed from string to number.', isBreaking: true },
  ]);
});

test('writing the same schema another way is no change', () => {
  const inline = object({ a: { type: ['string', 'null'] }, b: bank });
  const shared = object(
    { a: { anyOf: [string, { type: 'null' }] }, b: { $ref: '#/$defs/B' } },
    { $defs: { B: bank } },
  );
  expect(schemaChanges('input', inline, shared)).toEqual([]);
});

test('an output breaks by promising less', () => {
  const [full, partial] = [object({ a: string }, { required: ['a'] }), object({ a: string })];
  expect(schemaChanges('output', full, partial)).toEqual([
    { message: "The output's a is now optional.", isBreaking: true },
  ]);
  expect(schemaChanges('output', object(), full)[0].isBreaking).toBe(false);
  expect(compare([tool('a', { outputSchema: full })], [tool('a')]).breaking).toBe(1);
});
