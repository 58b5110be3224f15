import { stringify as stringifyToml } from 'smol-toml';
import { isJsonObject, type JsonObject, type JsonValue } from '../../json/value';
import type { KeyPath } from './outline';
import type { Format } from './parse';

function quote(text: string): string {
  // JSON's escapes are all valid in TOML, which also forbids a bare DEL.
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}

export function printKey(format: Format, key: KeyPath): string {
  const isBare = (step: string): boolean => format === 'toml' && /^[\w-]+$/.test(step);
  return key
    .map(String)
    .map((step) => (isBare(step) ? step : quote(step)))
    .join('.');
}

export function printAssignment(format: Format, key: KeyPath, printedValue: string): string {
  return `${printKey(format, key)}${format === 'toml' ? ' = ' : ': '}${printedValue}`;
}

export function definedMembers(object: JsonObject): [string, JsonValue][] {
  return Object.entries(object).filter((member): member is [string, JsonValue] => member[1] !== undefined);
}

/** A value on one line. */
export function printInline(format: Format, value: JsonValue): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map((item) => printInline(format, item)).join(', ')}]`;
  if (!isJsonObject(value)) return String(value);
  const members = definedMembers(value).map(([key, item]) =>
    printAssignment(format, [key], printInline(format, item)),
  );
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
}

/** The value inside one object for each step of the path. */
export function nestUnder(path: KeyPath, value: JsonValue): JsonValue {
  return path.reduceRight<JsonValue>((inner, step) => ({ [step]: inner }), value);
}

/** A whole file's text. */
export function printDocument(format: Format, value: JsonValue): string {
  return `${(format === 'toml' ? stringifyToml(value) : JSON.stringify(value, null, 2)).trimEnd()}\n`;
}
