import { isJsonObject, type JsonValue } from '../json/value';
import { type Definition, MAX_DEPTH } from './definition';

/** JSON with keys sorted at every depth and a space after each separator. Equal values give equal text. */
export function sortedJson(value: JsonValue | undefined, depth = 0): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (depth > MAX_DEPTH) return '{}';
  if (Array.isArray(value)) return `[${value.map((item) => sortedJson(item, depth + 1)).join(', ')}]`;
  if (!isJsonObject(value)) return String(value ?? null);
  let members = '';
  for (const key of Object.keys(value).sort()) {
    if (value[key] === undefined) continue;
    members += `${members && ', '}${JSON.stringify(key)}: ${sortedJson(value[key], depth + 1)}`;
  }
  return `{${members}}`;
}

/** The text that a Claude model is charged for. */
export function renderForClaude({ name, description, schema }: Definition): string {
  return `<function>${sortedJson({ description, name, parameters: schema })}</function>\n`;
}
