import { asArray, asObject, isJsonObject, type JsonObject, type JsonValue } from '../../json/value';
import {
  DEFINITION_KEYWORDS,
  type SchemaNode,
  schemaNodes,
  UNION_KEYWORDS,
  unusedDefinitions,
} from '../schema-nodes';

export interface Rewrite {
  schema: JsonValue;
  /** What was done, for the user to read. */
  changes: string[];
  /** Whether it lost content to a size limit. */
  isShrunk?: boolean;
  /** Why the host leaves the tool out. */
  dropped?: string;
}

const KEPT = new Set([
  ...'type description enum items minItems properties required additionalProperties $ref'.split(' '),
  ...UNION_KEYWORDS,
  ...DEFINITION_KEYWORDS,
]);

const TYPE_HINTS: Array<[type: string, keywords: string[]]> = [
  ['object', ['properties', 'required', 'additionalProperties']],
  ['array', ['items', 'prefixItems']],
  ['string', ['enum', 'const', 'format']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

function hasUnion(schema: JsonObject): boolean {
  return UNION_KEYWORDS.some((keyword) => keyword in schema);
}

function sanitise(schema: JsonValue | undefined, lost: Set<string>): JsonObject {
  if (!isJsonObject(schema)) return { type: 'string' };
  const needsNoType = schema.$ref !== undefined || hasUnion(schema);
  const guess = TYPE_HINTS.find(([, keywords]) => keywords.some((keyword) => keyword in schema))?.[0];
  const type = schema.type ?? (needsNoType ? undefined : guess);
  const isKept = (keyword: string): boolean => KEPT.has(keyword) && (type !== undefined || needsNoType);

  const result: JsonObject = type === undefined ? {} : { type };
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === 'const') result.enum = [value ?? null];
    else if (isKept(keyword)) result[keyword] = sanitiseKeyword(keyword, value, lost);
    else lost.add(keyword);
  }
  const types = [type].flat();
  if (types.includes('array')) result.items ??= { type: 'string' };
  if (types.includes('object')) result.properties ??= {};
  return result;
}

function sanitiseKeyword(
  keyword: string,
  value: JsonValue | undefined,
  lost: Set<string>,
): JsonValue | undefined {
  if (keyword === 'properties' || DEFINITION_KEYWORDS.includes(keyword)) {
    const members = asObject(value) ?? {};
    const names = Object.keys(members).sort();
    return Object.fromEntries(names.map((name) => [name, sanitise(members[name], lost)]));
  }
  if (UNION_KEYWORDS.includes(keyword)) return (asArray(value) ?? []).map((branch) => sanitise(branch, lost));
  if (keyword === 'items') return Array.isArray(value) ? value : sanitise(value, lost);
  return keyword === 'additionalProperties' && isJsonObject(value) ? sanitise(value, lost) : value;
}

function depthOf(node: SchemaNode): number {
  return node.parent ? depthOf(node.parent) + 1 : 0;
}

function empty(schema: JsonObject): void {
  for (const keyword of Object.keys(schema)) delete schema[keyword];
}

const SHRINKING_PASSES: Array<[change: string, shrink: (node: SchemaNode) => void]> = [
  ['Every parameter description is removed', ({ schema }) => delete schema.description],
  [
    'Shared definitions are removed',
    ({ schema }) => {
      if (schema.$ref) empty(schema);
      for (const keyword of DEFINITION_KEYWORDS) delete schema[keyword];
    },
  ],
  [
    'Objects and arrays from depth 3 on lose their structure',
    (node) => {
      const { schema } = node;
      const isStructured = schema.properties || schema.items || hasUnion(schema);
      if (isStructured && depthOf(node) >= 3) empty(schema);
    },
  ],
  [
    'Unions lose their structure',
    ({ schema }) => {
      if (hasUnion(schema)) empty(schema);
    },
  ],
];

/** The schema that Codex sends: its own subset of JSON Schema, shrunk until it fits `maxBytes`. */
export function rewriteForCodex(original: JsonValue, maxBytes: number): Rewrite {
  const lost = new Set<string>();
  const schema = sanitise(original, lost);
  for (const { keyword = '', key = '' } of unusedDefinitions(schemaNodes(schema)))
    delete asObject(schema[keyword])?.[key];
  for (const keyword of DEFINITION_KEYWORDS)
    if (Object.keys(schema[keyword] ?? {}).length === 0) delete schema[keyword];

  if (schema.type === 'null' || schemaNodes(schema).some((node) => Array.isArray(node.schema.items)))
    return { schema, changes: [], dropped: 'it cannot parse tuple-style items, or a root of type null' };

  const changes = lost.size > 0 ? [`These keywords are removed: ${[...lost].sort().join(', ')}.`] : [];
  for (const [change, shrink] of SHRINKING_PASSES) {
    if (Buffer.byteLength(JSON.stringify(schema)) <= maxBytes) break;
    for (const node of schemaNodes(schema)) shrink(node);
    changes.push(`${change}, because the schema is over ${maxBytes.toLocaleString('en')} bytes.`);
  }
  return { schema, changes, isShrunk: changes.length > Math.min(lost.size, 1) };
}
