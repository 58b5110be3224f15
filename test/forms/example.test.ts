import { expect, test } from 'vitest';
import { checkArguments, exampleArguments } from '@/lib/forms/check';
import { parseJson } from '@/lib/json/exact';

const needs = (schema: string, rest = '') =>
  `{"type":"object","properties":{"a":${schema}},"required":["a"]${rest}}`;

test.each([
  needs('{"type":"string","pattern":"^ORD-\\\\d{4}[A-F]$"}'),
  needs('{"type":"string","pattern":"^[a-z]+$","minLength":20,"maxLength":24}'),
  needs('{"type":"string","format":"date-time"}'),
  needs('{"type":"string","minLength":3,"default":"x","examples":[7]}'),
  needs('{"type":"integer","exclusiveMinimum":10,"multipleOf":7}'),
  needs('{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}'),
  needs('{"type":"integer","maximum":-5}'),
  needs('{"type":"integer","minimum":9223372036854775001,"maximum":9223372036854775002}'),
  needs('{"type":"array","items":{"type":"string"},"minItems":3,"uniqueItems":true}'),
  needs('{"type":"array","prefixItems":[{"type":"number"},{"enum":[null]}],"items":false}'),
  needs('{"type":"array","items":{"type":"integer"},"contains":{"minimum":50}}'),
  needs(
    '{"type":"object","patternProperties":{"^x-":{"type":"boolean"}},"additionalProperties":false,"minProperties":2}',
  ),
  needs('{"oneOf":[{"type":"number"},{"type":"integer"},{"type":"boolean"}]}'),
  needs('{"anyOf":[{"$ref":"#"},{"type":"null"}]}'),
  needs('{"type":"array","items":{"$ref":"#"}}'),
  needs(
    '{"const":1}',
    ',"if":{"required":["a"]},"then":{"properties":{"b":{"type":"boolean"}},"required":["b"]}',
  ),
  needs('true', ',"dependentRequired":{"a":["b"]}'),
  '{"properties":{"id":{"type":"integer"},"url":{"format":"uri"}},"oneOf":[{"required":["id"]},{"required":["url"]}]}',
  '{"properties":{"a":{},"b":{},"c":{}},"anyOf":[{"required":["b","c"]}]}',
  '{"type":"object"}',
])('the example is valid for %s', async (text) => {
  const schema = parseJson(text);
  expect(await checkArguments(schema, await exampleArguments(schema))).toEqual({ issues: [] });
});

test("the server's own example comes first, and optional values are left out", async () => {
  const schema = {
    properties: { city: { type: 'string', examples: ['Oslo'] }, force: { type: 'boolean' } },
    required: ['city'],
  };
  expect(await exampleArguments(schema)).toEqual({ city: 'Oslo' });
});

test('a schema that nothing can satisfy still gets an answer', async () => {
  expect(await exampleArguments(parseJson(needs('{"$ref":"#"}')))).toHaveProperty('a.a');
});
