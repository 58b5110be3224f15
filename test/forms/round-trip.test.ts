import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArguments, exampleArguments } from '@/lib/forms/check';
import { extraSchemas, itemSchemas, propertiesOf } from '@/lib/forms/children';
import { initialValue, withProperty } from '@/lib/forms/edits';
import { canShow, resolveField, rootSchemas } from '@/lib/forms/field';
import { readSchema } from '@/lib/forms/read-schema';
import type { Schema } from '@/lib/forms/schema';
import { draftText, readJson, readNumber } from '@/lib/forms/unparsed';
import { sameValue } from '@/lib/forms/values';
import { stringifyJson } from '@/lib/json/exact';
import type { JsonObject, JsonValue } from '@/lib/json/value';
import { anyValue, fittingCalls, unfittingCalls } from './generated';

/** Builds a value again from what each of its controls would show. */
function enterAgain(schemas: Schema[], value: JsonValue): JsonValue {
  const field = resolveField(schemas, value);
  const control = canShow(field, value) ? field.control : 'json';
  if (control === 'json') return readJson(draftText(value, 2));
  if (value === null) return null;
  if (control === 'text') return String(value).replace(/\r\n?/g, '\n');
  if (control === 'number') return readNumber(String(value));
  if (control === 'list')
    return (value as JsonValue[]).map((item, index) => enterAgain(itemSchemas(field, index), item));
  if (control === 'choice') return value;
  const properties = propertiesOf(field, value);
  return Object.entries(value as Record<string, JsonValue>).reduce<JsonObject>((object, [key, child]) => {
    const own = properties.find(({ name }) => name === key)?.schemas ?? extraSchemas(field) ?? [];
    return withProperty(object, key, enterAgain(own, child));
  }, {});
}

test('JSON → form → JSON changes nothing, whether or not the value fits the schema', async () => {
  await fc.assert(
    fc.property(fc.oneof(fittingCalls, unfittingCalls), ({ schema, value }) => {
      const text = stringifyJson(value);
      expect(draftText(enterAgain(rootSchemas(readSchema(schema).root), readJson(text)))).toBe(text);
    }),
    { numRuns: 1500 },
  );
});

test('an untouched form is empty, and what fits a schema passes its check, as does its example', async () => {
  await fc.assert(
    fc.property(fittingCalls, async ({ schema, value }) => {
      expect(initialValue(readSchema(schema).root)).toEqual({});
      expect(await checkArguments(schema, value)).toEqual({ issues: [] });
      expect(await checkArguments(schema, await exampleArguments(schema))).toEqual({ issues: [] });
    }),
    { numRuns: 200 },
  );
});

test('a keyword of any type is read without an exception', async () => {
  const keywords = fc.constantFrom(
    'type',
    'enum',
    'items',
    'properties',
    'anyOf',
    '$ref',
    '$id',
    'required',
    'pattern',
    'dependencies',
    'if',
    'multipleOf',
  );
  await fc.assert(
    fc.property(fc.dictionary(keywords, anyValue), anyValue, (schema, value) => {
      expect(sameValue(enterAgain([readSchema(schema).root], value), value)).toBe(true);
    }),
    { numRuns: 1000 },
  );
});
