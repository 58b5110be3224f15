import { describe, expect, test } from 'vitest';
import { checkArguments } from '@/lib/forms/check';
import { parseJson } from '@/lib/json/exact';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const field = (schema: object, rest = {}) => ({ type: 'object', properties: { a: schema }, ...rest });

async function issuesOf(schema: object | string, args: string) {
  const text = typeof schema === 'string' ? schema : JSON.stringify(schema);
  const { issues, schemaProblem } = await checkArguments(parseJson(text), parseJson(args));
  expect(schemaProblem).toBeUndefined();
  return issues.map(({ pointer, message }) => `${pointer}: ${message}`);
}

const shapes = {
  oneOf: [{ $ref: '#/$defs/disc' }, { $ref: '#/$defs/square' }],
  $defs: {
    disc: {
      properties: { shape: { const: 'disc' }, radius: { type: 'number' } },
      required: ['shape', 'radius'],
    },
    square: {
      properties: { shape: { const: 'square' }, side: { type: 'number' } },
      required: ['shape', 'side'],
    },
  },
};

describe('an issue points at the field to change', () => {
  test.each<[string, object | string, string, string[]]>([
    ['a nested required key', field({ required: ['b/c'] }), '{"a":{}}', ['/a/b~1c: Is required.']],
    ['a key that objects inherit', { required: ['constructor'] }, '{}', ['/constructor: Is required.']],
    [
      'a list item',
      field({ items: { type: 'integer' } }),
      '{"a":[1,2.0,2.5]}',
      ['/a/2: Must be a whole number.'],
    ],
    [
      'a stray key',
      { additionalProperties: false },
      '{"x":1}',
      ['/x: Is not a property that the schema allows.'],
    ],
    ['the tagged branch alone', shapes, '{"shape":"square"}', ['/side: Is required.']],
    ['an unknown tag', shapes, '{"shape":"cone"}', ['/shape: Must be "disc" or "square".']],
    [
      'either of two keys',
      { anyOf: [{ required: ['id'] }, { required: ['url'] }] },
      '{}',
      [': Needs id or url.'],
    ],
    [
      'a nullable string',
      field({ anyOf: [{ type: 'string', minLength: 2 }, { type: 'null' }] }, { required: ['z'] }),
      '{"a":"x"}',
      ['/z: Is required.', '/a: Must have at least 2 characters.'],
    ],
    [
      'no branch of its type',
      field({ anyOf: [{ type: 'string' }, { type: 'null' }] }),
      '{"a":1}',
      ['/a: Must be a string or null.'],
    ],
    [
      'two branches of oneOf',
      field({ oneOf: [{ type: 'string' }, { type: 'number' }, { minimum: 0 }, { type: 'null' }] }),
      '{"a":1}',
      ['/a: Fits more than one of the choices, and must fit exactly one.'],
    ],
    ['a condition', '{"if":{"required":["a"]},"then":{"required":["b"]}}', '{"a":1}', ['/b: Is required.']],
    [
      'a draft-07 tuple',
      field({ items: [{ type: 'string' }] }, { $schema: DRAFT_07 }),
      '{"a":[1,1]}',
      ['/a/0: Must be a string.'],
    ],
    [
      'draft-07 dependencies',
      { $schema: DRAFT_07, dependencies: { a: ['b'] } },
      '{"a":1}',
      ['/b: Is required when a is given.'],
    ],
    ['no 2020-12 keyword in draft-07', { $schema: DRAFT_07, unevaluatedProperties: false }, '{"a":1}', []],
    [
      'an anchor',
      field({ $ref: '#n' }, { $defs: { x: { $anchor: 'n', type: 'null' } } }),
      '{"a":1}',
      ['/a: Must be null.'],
    ],
    [
      'an $id',
      field(
        { $ref: 'n.json' },
        { $id: 'https://example.com/r', $defs: { x: { $id: 'n.json', type: 'null' } } },
      ),
      '{"a":1}',
      ['/a: Must be null.'],
    ],
    ['recursion', field({ $ref: '#' }), '{"a":{"a":{"a":1}}}', ['/a/a/a: Must be an object.']],
    [
      'a key name',
      { propertyNames: { maxLength: 1 } },
      '{"ab":1}',
      ['/ab: Its name: Must have at most 1 character.'],
    ],
    ['a format', field({ format: 'date' }), '{"a":"2026-13-01"}', ['/a: Must be a valid date.']],
    ['a pattern that Unicode mode refuses', field({ pattern: '^\\_$' }), '{"a":"_"}', []],
    ['a decimal step', field({ multipleOf: 0.01 }), '{"a":0.07}', []],
    [
      'a bound past 2^53',
      '{"items":{"maximum":9223372036854775807}}',
      '[9223372036854775807,9223372036854775808]',
      ['/1: Must be at most 9223372036854775807.'],
    ],
    ['an enum past 2^53', '{"enum":[9007199254740993]}', '9007199254740992', [': Must be 9007199254740993.']],
  ])('%s', async (_name, schema, args, expected) => {
    expect(await issuesOf(schema, args)).toEqual(expected);
  });
});

describe('a broken part is reported, and the rest is still checked', () => {
  const deep = Array.from({ length: 80 }).reduce<object>((inner) => field(inner), {});
  test.each<[object, RegExp]>([
    [{ $ref: '#/$defs/gone' }, /leads nowhere/],
    [{ $ref: 'https://example.com/a.json' }, /never fetched/],
    [{ $ref: '#/properties/a' }, /only to itself/],
    [{ type: 'str' }, /"type" must be/],
    [{ required: true }, /"required" must be/],
    [{ pattern: '(?P<x>a)' }, /not a JavaScript regular expression/],
    [deep, /limit of 64 levels/],
  ])('%#', async (schema, problem) => {
    const result = await checkArguments(field(schema, { required: ['b'] }) as never, { a: {} });
    expect(result.schemaProblem).toMatch(problem);
    expect(result.issues).toEqual([{ pointer: '/b', message: 'Is required.' }]);
  });

  test('a pattern that backtracks without end', async () => {
    const schema = field({ pattern: '^(a+)+$' }, { required: ['b'] });
    const result = await checkArguments(schema as never, { a: `${'a'.repeat(60)}!` });
    expect(result.issues).toEqual([{ pointer: '/b', message: 'Is required.' }]);
    expect(result.unchecked).toEqual([{ pointer: '/a', message: expect.stringContaining('was stopped') }]);
  });

  test('but a pattern over a long list is checked to its end', async () => {
    const ids = [...Array(200_000).fill('a1'), 'b'];
    expect(await checkArguments({ items: { pattern: '^a\\d$' } }, ids)).toEqual({
      issues: [{ pointer: '/200000', message: 'Must match the pattern ^a\\d$' }],
    });
  });

  test('a schema that includes itself', async () => {
    expect((await checkArguments({ allOf: [{ $ref: '#' }] }, {})).schemaProblem).toMatch(/without end/);
  });
});
