import { asObject, isJsonObject, type JsonValue, valueAt } from '../../json/value';
import { UNION_KEYWORDS } from '../schema-nodes';

// What Claude's API refuses in a schema. Claude Code checks the same, and leaves such a tool out.

export function refusedPropertyName(schema: JsonValue): string | undefined {
  return Object.keys(asObject(valueAt(schema, 'properties')) ?? {}).find(
    (name) => !/^[\w.-]{1,64}$/.test(name),
  );
}

export function rootUnion(schema: JsonValue): string | undefined {
  return isJsonObject(schema) ? UNION_KEYWORDS.find((keyword) => keyword in schema) : undefined;
}
