import { isJsonObject, type JsonValue } from '../json/value';
import { type Definition, MAX_DEPTH } from './definition';

const PLAIN_TEXT = /^[ !#-[\]-~]*$/;

/** A string as it stands inside JSON. Most need no escapes, and testing for that is quicker than `stringify`. */
export function escaped(text: string): string {
  return PLAIN_TEXT.test(text) ? text : JSON.stringify(text).slice(1, -1);
}

/** A schema has a handful of keys, where `sort` spends far longer on setting up than on sorting. */
function sortedKeys(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > 12) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let place = next;
    for (; place > 0 && (keys[place - 1] as string) > key; place--) keys[place] = keys[place - 1] as string;
    keys[place] = key;
  }
  return keys;
}

/** JSON with keys sorted at every depth and a space after each separator. Equal values give equal text. */
export function sortedJson(value: JsonValue | undefined, depth = 0): string {
  if (typeof value === 'string') return `"${escaped(value)}"`;
  if (depth > MAX_DEPTH) return '{}';
  if (Array.isArray(value)) return `[${value.map((item) => sortedJson(item, depth + 1)).join(', ')}]`;
  if (!isJsonObject(value)) return String(value ?? null);
  let members = '';
  for (const key of sortedKeys(value)) {
    const member = value[key];
    if (member !== undefined)
      members += `${members && ', '}"${escaped(key)}": ${sortedJson(member, depth + 1)}`;
  }
  return `{${members}}`;
}

/** The text that a Claude model is charged for. */
export function renderForClaude({ name, description, schema }: Definition): string {
  return `<function>${sortedJson({ description, name, parameters: schema })}</function>\n`;
}
