import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { bindServers, callPath } from '@/lib/scripts/bindings/catalog';
import { bindingFiles } from '@/lib/scripts/bindings/files';
import { camelCase } from '@/lib/scripts/bindings/names';
import { writeBindings } from '@/lib/scripts/bindings/write';
import { checkScript, declarationsFor } from '@/lib/scripts/typecheck';
import { createSandbox } from '../support/sandbox';
import { compile } from './support';

const sandbox = createSandbox();
afterAll(sandbox.remove);

const NAMES = [
  ...'get-item get_item getItem GetItem delete new class index client callTool then constructor'.split(' '),
  ...'__proto__ toString 2fa con ../../escape a/b 検索 😀 string promise tools servers'.split(' '),
  '',
  'a"b\\',
  'x'.repeat(400),
];
const HOSTILE = [
  '*/ throw new Error("ran"); /*',
  '**// \u2028 throw 1',
  '@ts-expect-error',
  'a\n// @ts-expect-error',
  '\u001b[2J \u202e `${process.exit()}`',
];
const SCHEMAS = [
  null,
  true,
  { type: 'object', properties: { new: { enum: [...HOSTILE, 1, -2.5, null, {}, []] } }, required: ['gone'] },
  { properties: { next: { $ref: '#' }, far: { $ref: 'https://example.com/schema' } } },
  { $ref: '#/$defs/a', $defs: { a: { anyOf: [{ $ref: '#/$defs/a' }, { type: 'string' }] } } },
  { $ref: '#/$defs/input', $defs: { input: { additionalProperties: { $ref: '#/$defs/input' } } } },
  {
    properties: { pair: { prefixItems: [{ type: ['string', 'null'] }, false], items: { type: 'integer' } } },
  },
  {
    properties: { a: { type: 'string' } },
    additionalProperties: { type: 'number' },
    oneOf: [{ required: ['a'] }],
  },
  {
    allOf: Array.from({ length: 30 }, (_, n) => ({
      anyOf: ['a', 'b'].map((k) => ({ properties: { [k + n]: {} } })),
    })),
  },
];

const awkward = NAMES.map((name, index) => ({
  name,
  description: HOSTILE[index % HOSTILE.length],
  inputSchema: SCHEMAS[index % SCHEMAS.length],
  outputSchema: { properties: { [name]: { description: HOSTILE[index % HOSTILE.length], default: '*/' } } },
}));
const generated = await fc.sample(
  fc.record({ name: fc.string({ unit: 'binary' }), description: fc.string(), inputSchema: fc.jsonValue() }),
  { numRuns: 40 },
);
const listings = [
  { name: 'crm', tools: awkward },
  { name: '../client', tools: generated },
  { name: '__proto__', tools: [null, 5, { name: 7 }] },
] as Parameters<typeof bindServers>[0];

test.each([
  ['replace_lead_notes', 'replaceLeadNotes'],
  ['API-get-user', 'apiGetUser'],
  ['getHTTPStatus', 'getHTTPStatus'],
  ['HTTPGet', 'httpGet'],
  ['créer.fiche', 'creerFiche'],
  ['2fa', '_2fa'],
])('%s is spelt %s', (name, expected) => expect(camelCase(name)).toBe(expected));

test('a short name that could mean two tools means neither', () => {
  const [server] = bindServers([{ name: 'crm', tools: [{ name: 'get-item' }, { name: 'get_item' }] }]);
  expect(server.tools.map((tool) => callPath(server, tool))).toEqual([
    'servers.crm["get-item"]',
    'servers.crm.get_item',
  ]);
});

test('awkward names and hostile text give code that compiles, is inert, and calls the right tools', async () => {
  const folder = join(sandbox.project, 'awkward');
  const files = bindingFiles(bindServers(listings));
  writeBindings(folder, files);
  writeFileSync(join(sandbox.project, 'globals.d.ts'), await declarationsFor(listings));
  expect(new Set([...files.keys()].map((path) => path.toLowerCase())).size).toBe(files.size);
  expect([...files.keys()].filter((path) => !/^(\w+\/)?\w+\.ts$/.test(path))).toEqual([]);
  expect([...files.values()].join('').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
  expect(await compile(folder, ['index.ts'])).toBe('');
  expect(await compile(sandbox.project, ['--lib', 'es2023', 'globals.d.ts'])).toBe('');

  const { setCaller } = await import(join(folder, 'client.ts'));
  const { servers } = await import(join(folder, 'index.ts'));
  setCaller(async (server: string, tool: string) => `${server} ${tool}`);
  for (const name of NAMES) expect(await servers.crm[name]({})).toBe(`crm ${name}`);
});

test('types follow the schemas', async () => {
  const node = {
    properties: { name: { type: 'string' }, kids: { items: { $ref: '#/$defs/node' } } },
    required: ['name'],
  };
  const inputSchema = {
    properties: {
      tree: { $ref: '#/$defs/node' },
      mode: { enum: ['a', 'b'] },
      size: { type: ['integer', 'null'] },
    },
    required: ['tree'],
    $defs: { node },
  };
  const lines = [
    'await server.plant({ tree: { name: "a", kids: [{ name: "b" }] }, mode: "a", size: null });',
    'await server.plant();',
    'await server.plant({ tree: { name: "a", kids: [{ name: 1 }] } });',
    'await server.plant({ tree: { name: "a" }, mode: "c" });',
    'const count: string = (await server.plant({ tree: { name: "a" } })).count;',
  ];
  const outputSchema = { properties: { count: { type: 'integer' } }, required: ['count'] };
  const found = await checkScript(lines.join('\n'), [
    { name: 'a', tools: [{ name: 'plant', inputSchema, outputSchema }] },
  ]);
  expect(found.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
});

test("writing again removes a gone tool's file, and never touches the user's", () => {
  const folder = join(sandbox.project, 'again');
  const write = (...names: string[]) =>
    writeBindings(
      folder,
      bindingFiles(bindServers([{ name: 'crm', tools: names.map((name) => ({ name })) }])),
    );
  write('old', 'kept');
  writeFileSync(join(folder, 'crm/mine.ts'), 'mine');
  write('kept');
  expect(readdirSync(join(folder, 'crm')).sort()).toEqual(['index.ts', 'kept.ts', 'mine.ts']);
  expect(() => write('fresh', 'mine')).toThrow(/not generated by Loupe/);
  expect([
    readFileSync(join(folder, 'crm/mine.ts'), 'utf8'),
    existsSync(join(folder, 'crm/fresh.ts')),
  ]).toEqual(['mine', false]);
});
