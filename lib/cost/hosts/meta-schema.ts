import { childPointer } from '../../json/pointer';
import { asNumber, asString, isJsonObject } from '../../json/value';
import { pathOf, type SchemaNode } from '../schema-nodes';

// The 2020-12 meta-schema as a table. It runs on every tool of a listing, where Ajv took as long
// as all the counting; a property test holds the two to the same verdicts.

type Test = (value: unknown) => boolean;

const TYPES = ['null', 'boolean', 'object', 'array', 'number', 'integer', 'string'];

const isString: Test = (value) => typeof value === 'string';
const isSchema: Test = (value) => typeof value === 'boolean' || isJsonObject(value);
const isType: Test = (value) => TYPES.includes(value as string);
const isCount: Test = (value) => Number.isInteger(asNumber(value)) && Number(value) >= 0;
const isSetOf = (value: unknown, test: Test): value is unknown[] =>
  Array.isArray(value) && value.every(test) && (value.length < 2 || new Set(value).size === value.length);
const isMapOf = (value: unknown, test: Test): boolean =>
  isJsonObject(value) && Object.values(value).every(test);

const EXPECTATIONS: Array<[keywords: string, expected: string, Test]> = [
  [
    'title description format pattern contentEncoding contentMediaType $ref $dynamicRef $schema $comment $id $anchor',
    'a string',
    isString,
  ],
  ['uniqueItems deprecated readOnly writeOnly', 'true or false', (value) => typeof value === 'boolean'],
  ['minimum maximum exclusiveMinimum exclusiveMaximum', 'a number', (value) => asNumber(value) !== undefined],
  ['multipleOf', 'a number above zero', (value) => (asNumber(value) ?? 0) > 0],
  [
    'minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
    'a count',
    isCount,
  ],
  [
    'type',
    'a JSON type, or a list of them',
    (value) => isType(value) || (isSetOf(value, isType) && value.length > 0),
  ],
  ['enum examples', 'a list', Array.isArray],
  ['required', 'a list of distinct names', (value) => isSetOf(value, isString)],
  ['dependentRequired', 'lists of names', (value) => isMapOf(value, (names) => isSetOf(names, isString))],
  [
    'items contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties not if then else contentSchema',
    'a schema',
    isSchema,
  ],
  [
    'prefixItems allOf anyOf oneOf',
    'a list of at least one schema',
    (value) => Array.isArray(value) && value.length > 0 && value.every(isSchema),
  ],
  [
    'properties patternProperties dependentSchemas $defs definitions',
    'an object of schemas',
    (value) => isMapOf(value, isSchema),
  ],
];

export const KEYWORD_RULES = new Map(
  EXPECTATIONS.flatMap(([keywords, expected, test]) =>
    keywords.split(' ').map((keyword) => [keyword, { expected, test }]),
  ),
);

/** Why a schema is invalid JSON Schema 2020-12. One that declares another dialect is not judged by it. */
export function metaSchemaProblem(nodes: SchemaNode[]): string | undefined {
  if (asString(nodes[0]?.schema.$schema)?.includes('2020-12') === false) return undefined;
  for (const node of nodes)
    for (const keyword in node.schema) {
      const rule = KEYWORD_RULES.get(keyword);
      const value = node.schema[keyword];
      if (rule && value !== undefined && !rule.test(value))
        return `${pathOf(node, keyword).slice(1).reduce(childPointer, '')} must be ${rule.expected}`;
    }
  return undefined;
}
