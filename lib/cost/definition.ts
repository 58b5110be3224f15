import { asString, type JsonObject, type JsonValue } from '../json/value';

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
