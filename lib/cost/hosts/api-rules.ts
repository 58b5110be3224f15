import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { asObject, asString, isJsonObject, type JsonValue, valueAt } from '../../json/value';
import { UNION_KEYWORDS } from '../schema-nodes';

// What Claude's API refuses in a schema. Claude Code checks the same, and leaves such a tool out.

let metaSchema: ValidateFunction | undefined;

/** Why a schema is invalid JSON Schema 2020-12. One that declares another dialect is not judged by it. */
export function metaSchemaProblem(schema: JsonValue): string | undefined {
  if (!(asString(valueAt(schema, '$schema')) ?? '2020-12').includes('2020-12')) return undefined;
  metaSchema ??= new Ajv2020({ validateFormats: false }).getSchema(
    'https://json-schema.org/draft/2020-12/schema',
  ) as ValidateFunction;
  // Ajv takes a number kept as its digits for an object, so a failure is confirmed on plain JSON.
  if (metaSchema(schema) || metaSchema(JSON.parse(JSON.stringify(schema)))) return undefined;
  const [error] = metaSchema.errors ?? [];
  return `${error?.instancePath || 'the root'} ${error?.message}`;
}

export function refusedPropertyName(schema: JsonValue): string | undefined {
  return Object.keys(asObject(valueAt(schema, 'properties')) ?? {}).find(
    (name) => !/^[\w.-]{1,64}$/.test(name),
  );
}

export function rootUnion(schema: JsonValue): string | undefined {
  return isJsonObject(schema) ? UNION_KEYWORDS.find((keyword) => keyword in schema) : undefined;
}
