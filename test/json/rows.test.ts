import { expect, test } from 'vitest';
import { parseJson } from '@/lib/json/exact';
import { type Folds, foldsRevealing, JsonRows } from '@/lib/json/rows';

function lines(root: never, folds: Folds) {
  const rows = new JsonRows(root, folds);
  return Array.from({ length: rows.count }, (_, index) => rows.at(index)!).map((row) =>
    `${row.pointer} ${row.text}`.trim(),
  );
}

test('a small value is open, and folds override that', () => {
  const root = parseJson('{"a/b":{"n":2.0},"s":"x\\ny"}') as never;
  expect(lines(root, {})).toEqual(['/a~1b', '/a~1b/n 2.0', '/s "x\\ny"']);
  expect(lines(root, { '/a~1b': false, '/s': true })).toEqual([
    '/a~1b {n: 2.0}',
    '/s 3 characters',
    '/s x',
    '/s y',
  ]);
});

test('a value deep in a long list can be revealed', () => {
  const root = Array.from({ length: 1000 }, (_, id) => ({ id, tags: [id] }));
  expect(new JsonRows(root, {}).indexOf('/900/tags/0')).toBe(-1);
  const rows = new JsonRows(root, foldsRevealing({}, '/900/tags/0'));
  expect(rows.at(rows.indexOf('/900/tags/0'))).toMatchObject({
    pointer: '/900/tags/0',
    text: '900',
    depth: 2,
  });
});
