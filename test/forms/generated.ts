import * as fc from 'fast-check';
import { type JsonValue, numberFromDigits } from '@/lib/json/value';

// Schemas, each with a generator of values that are meant to fit it.

interface Typed {
  schema: JsonValue;
  values: fc.Arbitrary<JsonValue>;
}

const names = fc.constantFrom('a', 'b', 'kind', 'a/b', '~', '', '7', 'é 名', 'constructor', '__proto__');
const texts = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 6 }),
  fc.constantFrom('', ' ', 'null', '1', 'a\nb', 'a\r\nb'),
);
const integers = fc.oneof(
  fc.integer(),
  fc.constantFrom('9223372036854775001', '2.0', '-0').map(numberFromDigits),
);
const numbers = fc.oneof(integers, fc.constantFrom('0.1', '1e400', '1.50', '1E-7').map(numberFromDigits));
const scalars = fc.oneof(texts, numbers, fc.boolean(), fc.constant(null));

function objects(values: fc.Arbitrary<JsonValue>): fc.Arbitrary<JsonValue> {
  return fc
    .uniqueArray(fc.tuple(names, values), { maxLength: 3, selector: ([name]) => name })
    .map(Object.fromEntries);
}

export const anyValue: fc.Arbitrary<JsonValue> = fc.letrec<{ value: JsonValue }>((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalars, fc.array(tie('value'), { maxLength: 3 }), objects(tie('value'))),
})).value;

const leaves = fc.oneof(
  fc.constantFrom<Typed>(
    { schema: { type: 'string', default: 'unsent' }, values: texts },
    { schema: { type: 'integer', default: 1 }, values: integers },
    { schema: { type: 'number' }, values: numbers },
    { schema: { type: 'boolean', default: true }, values: fc.boolean() },
    { schema: { type: ['string', 'number', 'null'] }, values: fc.oneof(texts, numbers, fc.constant(null)) },
    { schema: true, values: anyValue },
    { schema: { $ref: '#' }, values: fc.constant({}) },
  ),
  fc
    .array(anyValue, { minLength: 1, maxLength: 3 })
    .map((options): Typed => ({ schema: { enum: options }, values: fc.constantFrom(...options) })),
);

function objectOf(member: fc.Arbitrary<Typed>): fc.Arbitrary<Typed> {
  return fc
    .uniqueArray(fc.tuple(names, member), { minLength: 1, maxLength: 4, selector: ([name]) => name })
    .map((members) => ({
      schema: {
        type: 'object',
        properties: Object.fromEntries(members.map(([name, { schema }]) => [name, schema])),
      },
      values: fc
        .shuffledSubarray(members)
        .chain((given) =>
          fc.tuple(...given.map(([name, { values }]) => values.map((value) => [name, value]))),
        )
        .map(Object.fromEntries),
    }));
}

const typed = fc.letrec<{ typed: Typed }>((tie) => {
  const pair = fc.tuple(tie('typed'), tie('typed'));
  return {
    typed: fc.oneof(
      { maxDepth: 3, depthSize: 'large' },
      leaves,
      objectOf(tie('typed')),
      tie('typed').map(({ schema, values }) => ({
        schema: { type: 'array', items: schema },
        values: fc.array(values, { maxLength: 3 }),
      })),
      tie('typed').map(({ schema, values }) => ({
        schema: { type: 'object', additionalProperties: schema },
        values: objects(values),
      })),
      tie('typed').map(({ schema, values }) => ({
        schema: { anyOf: [schema, { type: 'null' }] },
        values: fc.option(values),
      })),
      tie('typed').map(({ schema, values }) => ({
        schema: { allOf: [schema, { description: 'More' }] },
        values,
      })),
      pair.map(([a, b]) => ({
        schema: { anyOf: [a.schema, b.schema] },
        values: fc.oneof(a.values, b.values),
      })),
      pair.map(([a, b]) => ({
        schema: { type: 'array', prefixItems: [a.schema, b.schema] },
        values: fc.tuple(a.values, b.values),
      })),
    ),
  };
}).typed;

/** A tool's schema, with arguments that fit it. */
export const fittingCalls = objectOf(typed).chain(({ schema, values }) =>
  values.map((value) => ({ schema, value })),
);

/** A tool's schema, with arguments that pay it no heed. */
export const unfittingCalls = fc.record({
  schema: objectOf(typed).map(({ schema }) => schema),
  value: objects(anyValue),
});
