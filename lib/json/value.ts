/** A JSON number that a double would change, such as `9007199254740993` or `2.0`, kept as its digits. */
export class ExactNumber {
  /** Set by `stringifyJson` while it runs. A replacer would do the same at a third of the speed. */
  static print: ((digits: string) => string) | undefined;

  constructor(readonly digits: string) {}

  valueOf(): number {
    return Number(this.digits);
  }

  toString(): string {
    return this.digits;
  }

  /** Plain `JSON.stringify` gets the nearest double; `stringifyJson` writes the digits. */
  toJSON(): number | string {
    return ExactNumber.print?.(this.digits) ?? this.valueOf();
  }
}

export type JsonValue = null | boolean | number | ExactNumber | string | JsonValue[] | JsonObject;
export interface JsonObject {
  [key: string]: JsonValue | undefined;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

/** The number that prints as exactly these digits. They must be a valid JSON number. */
export function numberFromDigits(digits: string): number | ExactNumber {
  const value = Number(digits);
  return String(value) === digits ? value : new ExactNumber(digits);
}

// Servers send anything, so fields are read through these and never cast.

export function asObject(value: unknown): JsonObject | undefined {
  return isJsonObject(value) ? value : undefined;
}

export function asArray(value: unknown): JsonValue[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' || value instanceof ExactNumber ? value.valueOf() : undefined;
}

/** The value under a path of object keys, or undefined where the path breaks off. */
export function valueAt(value: unknown, ...keys: string[]): JsonValue | undefined {
  let current = value as JsonValue | undefined;
  for (const key of keys)
    current = isJsonObject(current) && Object.hasOwn(current, key) ? current[key] : undefined;
  return current;
}
