import { asString, isJsonObject, type JsonObject, type JsonValue } from '../json/value';

/** The part of a tool that reaches a model. Titles, annotations and output schemas stay with the host. */
export interface Definition {
  name: string;
  description: string;
  schema: JsonValue;
}

/** Reads any listed tool, however malformed. */
export function definitionOf(tool: JsonObject): Definition {
  return {
    name: asString(tool?.name) ?? '',
    description: asString(tool?.description) ?? '',
    schema: tool?.inputSchema ?? {},
  };
}

/** Nesting below this depth is neither counted nor checked. No model API accepts a schema near it. */
export const MAX_DEPTH = 200;

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const key in value) if (nestsDeeper((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

function clip(value: JsonValue | undefined, levels: number): JsonValue {
  if (Array.isArray(value)) return levels === 0 ? [] : value.map((item) => clip(item, levels - 1));
  if (!isJsonObject(value)) return value ?? null;
  const members = levels === 0 ? [] : Object.entries(value);
  return Object.fromEntries(members.map(([key, member]) => [key, clip(member, levels - 1)]));
}

/** The tool itself, or a copy that ends at `MAX_DEPTH`, so that no later step can overflow the stack. */
export function withinDepth(tool: JsonObject): JsonObject {
  return nestsDeeper(tool, MAX_DEPTH + 1) ? (clip(tool, MAX_DEPTH) as JsonObject) : tool;
}
