import * as fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { ConfigFile } from '@/lib/hosts/files/config-file';
import { type Edit, editConfig } from '@/lib/hosts/files/edit';
import { printInline } from '@/lib/hosts/files/print';

const edited = (name: string, text: string, ...edits: Edit[]) =>
  editConfig(new ConfigFile(name, text), edits).text;

test('an edit keeps comments with their values, and the line ends', () => {
  const json = '{\r\n\t"a": [1, 2], // about a\r\n\t"b": true // about b\r\n}';
  expect(edited('x.json', json, { set: ['c', 'd'], value: 1 })).toBe(
    '{\r\n\t"a": [1, 2], // about a\r\n\t"b": true, // about b\r\n\t"c": {\r\n\t\t"d": 1\r\n\t}\r\n}',
  );
  expect(edited('x.json', json, { remove: ['b'] })).toBe(
    '{\r\n\t"a": [1, 2] // about a\r\n\t // about b\r\n}',
  );
  const toml = '[s.a]\nx = 1 # one\n\n[s.b]\ny = 2\n\n[s.a.env]\nK = "v"\n';
  expect(
    edited(
      'x.toml',
      toml,
      { set: ['s', 'a', 'tools', 'a.b', 'mode'], value: 'on' },
      { remove: ['s', 'a', 'env'] },
    ),
  ).toBe('[s.a]\nx = 1 # one\ntools."a.b".mode = "on"\n\n[s.b]\ny = 2\n\n');
});

const key = fc.constantFrom('a', 'b', 'c d', 'é.x', '#', '//');
const text = fc.string({
  unit: fc.constantFrom('a', ' ', '"', "'", '\\', '#', '//', ',', '\n', '\x7f', '專', ']'),
});
const leaf = fc.oneof(text, fc.array(text, { maxLength: 3 }));
const map = <T>(value: fc.Arbitrary<T>) => fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });
const layouts: [string, (value: never) => string][] = [
  ['x.json', (value) => JSON.stringify(value)],
  ['x.json', (value) => `\uFEFF${JSON.stringify(value, null, '\t').replaceAll('\n', ' // c, d\r\n')}`],
  ['x.json', (value) => JSON.stringify(value, null, 2).replace(/([^{[,])\n/g, '$1,\n')],
  ['x.toml', (value) => toToml(value)],
  ['x.toml', (value) => `\uFEFF${toToml(value).replaceAll('\n', ' # c, d\r\n')}`],
  ['x.toml', ({ s }) => `s = ${printInline('toml', s)}`],
];

test('in every layout, an edit changes its value and no other', async () => {
  await fc.assert(
    fc.property(
      map(map(leaf)),
      fc.constantFrom(...layouts),
      key,
      key,
      leaf,
      fc.nat(3),
      (s, [name, layOut], outer, inner, value, kind) => {
        const path = ['s', outer, inner];
        const expected = structuredClone(s);
        const old = s[outer]?.[inner];
        const items = [value].flat();
        let edit: Edit = { set: path, value };
        let result: string | string[] | undefined = value;
        if (kind === 1 && old !== undefined) [edit, result] = [{ remove: path }, undefined];
        if (kind === 2 && Array.isArray(old)) [edit, result] = [{ prepend: path, items }, [...items, ...old]];
        if (kind === 3 && Array.isArray(old)) [edit, result] = [{ append: path, items }, [...old, ...items]];
        expected[outer] = { ...expected[outer], [inner]: result as string };
        expect(editConfig(new ConfigFile(name, layOut({ s } as never)), [edit]).value).toEqual({
          s: expected,
        });
      },
    ),
    { numRuns: 1500 },
  );
});
