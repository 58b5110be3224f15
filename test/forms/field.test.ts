import { describe, expect, test } from 'vitest';
import { propertiesOf } from '@/lib/forms/children';
import { distinctKeys, initialValue, switchBranch } from '@/lib/forms/edits';
import { problemsOf, resolveField } from '@/lib/forms/field';
import { boundsOf } from '@/lib/forms/hints';
import { readSchema } from '@/lib/forms/read-schema';
import { draftText, draftValue, readJson, readNumber, unparsedIssues } from '@/lib/forms/unparsed';
import { parseJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';

function fieldOf(schema: JsonValue, value?: JsonValue, chosen?: number[]) {
  return resolveField([readSchema(schema).root], value, chosen);
}

const string = { type: 'string' };
const tagged = (kind: string, name: string) => ({
  type: 'object',
  properties: { kind: { const: kind }, note: string, [name]: { type: 'number' } },
  required: ['kind', name],
});
const shapes = { oneOf: [tagged('disc', 'radius'), tagged('square', 'side')] };

describe('controls', () => {
  test.each<[JsonValue, string, boolean]>([
    [{ anyOf: [string, { type: 'null' }] }, 'text', true],
    [{ type: ['integer', 'null'] }, 'number', true],
    [{ type: 'string', nullable: true }, 'text', true],
    [{ allOf: [{ type: 'number' }, { type: 'integer' }] }, 'number', false],
    [{ anyOf: [{ not: {} }, string] }, 'text', false],
    [{ properties: { a: string } }, 'object', false],
    [{ type: 'object', additionalProperties: string }, 'object', false],
    [{ type: 'array', items: [string] }, 'list', false],
    [{ type: 'object' }, 'json', false],
    [{ type: 'array' }, 'json', false],
    [{ description: 'Anything' }, 'json', false],
  ])('%j is edited as %s', (schema, control, nullable) => {
    expect(fieldOf(schema)).toMatchObject({ control, nullable, pickers: [] });
  });

  test.each<[JsonValue, string[]]>([
    [{ type: ['boolean', 'null'] }, ['true', 'false', 'null']],
    [{ enum: [1, '1', '', { a: 1 }] }, ['1', '"1"', '""', '{"a":1}']],
    [
      { anyOf: [{ $ref: '#/$defs/F' }, { type: 'null' }], $defs: { F: { enum: ['matte'] } } },
      ['matte', 'null'],
    ],
    [{ oneOf: [{ const: 'r', title: 'Red' }, { const: 'g' }] }, ['Red', 'g']],
    [{ enum: ['r'], enumNames: ['Red'] }, ['Red']],
    [{ allOf: [{ enum: ['a', 'b'] }, { enum: ['b', 'c'] }] }, ['b']],
    [{ type: 'null' }, ['null']],
  ])('%j offers %j', (schema, labels) => {
    expect(fieldOf(schema).options.map((option) => option.label)).toEqual(labels);
  });

  test('a broken reference is reported at its field, which takes JSON', () => {
    const field = fieldOf({ $ref: '#/$defs/gone' });
    expect([field.control, problemsOf(field)]).toEqual([
      'json',
      ['The reference #/$defs/gone leads nowhere.'],
    ]);
  });

  test('bounds read as words, without the safe-integer range', () => {
    expect(boundsOf(fieldOf({ minimum: -9007199254740991, exclusiveMaximum: 5 }))).toEqual(['< 5']);
    expect(boundsOf(fieldOf({ minLength: 2, maxLength: 8 }))).toEqual(['2 to 8 characters']);
  });
});

describe('unions', () => {
  test.each<[JsonValue, string[]]>([
    [shapes, ['disc', 'square']],
    [
      {
        anyOf: [
          { ...string, title: 'Name' },
          { anyOf: [{ type: 'integer' }, { type: 'array', items: string }] },
        ],
      },
      ['Name', 'integer', 'list of string'],
    ],
    [
      {
        anyOf: [{ $ref: '#/$defs/Cat' }, { properties: { say: string } }],
        $defs: { Cat: { type: 'object' } },
      },
      ['Cat', '{ say }'],
    ],
    [{ type: ['string', 'boolean'] }, ['string', 'boolean']],
  ])('branches are named: %j', (schema, labels) => {
    expect(fieldOf(schema).pickers[0].labels).toEqual(labels);
  });

  test('a value selects its branch, even when half filled in', () => {
    expect(fieldOf(shapes, { kind: 'square', radius: 1 }).pickers[0].selected).toBe(1);
    expect(fieldOf(shapes, { side: 'x' }).pickers[0].selected).toBe(1);
    expect(fieldOf({ anyOf: [{ enum: ['auto'] }, string] }, 'other').control).toBe('text');
  });

  test('a switch keeps shared properties, swaps the tag and drops the rest', () => {
    const value = { kind: 'disc', note: 'n', radius: 9 };
    expect(switchBranch(fieldOf(shapes, value), fieldOf(shapes, undefined, [1]), value)).toEqual({
      kind: 'square',
      note: 'n',
    });
  });

  test('branches that only require keys add no picker', () => {
    expect(
      fieldOf({ properties: { a: string }, anyOf: [{ required: ['a'] }, { required: ['b'] }] }).pickers,
    ).toEqual([]);
  });

  test('a union of unions that doubles forty times is read at once', () => {
    const levels = Array.from({ length: 40 }, (_, level) => [
      level,
      { anyOf: [1, 2].map(() => ({ $ref: `#/$defs/${level + 1}` })) },
    ]);
    const schema = { $ref: '#/$defs/0', $defs: { ...Object.fromEntries(levels), 40: string } };
    expect(fieldOf(schema, 1).control).toBe('text');
  });
});

test('conditions add fields as the value changes', () => {
  const schema = parseJson(`{
    "properties": {"by": {"enum": ["post", "mail"]}, "card": {"type": "string"}},
    "if": {"properties": {"by": {"const": "post"}}, "required": ["by"]},
    "then": {"properties": {"zip": {"type": "string"}}, "required": ["zip"]},
    "else": {"properties": {"email": {"type": "string"}}},
    "dependencies": {"card": ["cvc"]}
  }`);
  const namesFor = (value: JsonValue) =>
    propertiesOf(fieldOf(schema, value), value).map(({ name, required }) => (required ? `${name}*` : name));
  expect(namesFor({})).toEqual(['by', 'card', 'email']);
  expect(namesFor({ by: 'post', card: '1' })).toEqual(['by', 'card', 'zip*', 'cvc*']);
});

test('an untouched form holds only required values that the schema fixes', () => {
  const properties = { version: { const: 2 }, mode: { const: 'x' }, limit: { default: 5 } };
  expect(initialValue(readSchema({ properties, required: ['version', 'limit'] }).root)).toEqual({
    version: 2,
  });
});

describe('text that is not yet a value', () => {
  const draft = { n: readNumber('1e'), list: [readJson('{"aisle":2')] };

  test('is reported where it stands', () => {
    expect(unparsedIssues(draft)).toEqual([
      { pointer: '/n', message: expect.stringContaining('Must be a number') },
      { pointer: '/list/0', message: 'Is not valid JSON: close brace expected at line 1, column 11.' },
    ]);
  });

  test('is kept as typed', () => {
    expect(draftText(draft)).toBe('{"n":1e,"list":[{"aisle":2]}');
    expect(draftValue(draft)).toEqual({ n: '1e', list: ['{"aisle":2'] });
  });

  test('includes a repeated key, and nesting past the limit', () => {
    const map = Object.fromEntries(distinctKeys(['a', 'a', 'a'], []).map((key, index) => [key, index]));
    expect(draftText(map)).toBe('{"a":0,"a":1,"a":2}');
    expect(unparsedIssues(map)).toHaveLength(2);
    expect(unparsedIssues(readJson('['.repeat(1e5) + ']'.repeat(1e5)))[0].message).toMatch(/limit of 256/);
  });
});
