import { asObject, type JsonObject, type JsonValue, valueAt } from '../json/value';

/** A sampling result that the user wrote. */
export function samplingAnswer(text: string): JsonObject {
  return { role: 'assistant', content: { type: 'text', text }, model: 'loupe-user', stopReason: 'endTurn' };
}

/** An elicitation's defaults are the client's to apply, unlike a tool's. */
export function withDefaults(requestedSchema: JsonValue | undefined, content: JsonObject): JsonObject {
  const fields = Object.entries(asObject(valueAt(requestedSchema, 'properties')) ?? {});
  const defaults = fields
    .map(([name, field]) => [name, valueAt(field, 'default')])
    .filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(defaults), ...content };
}
