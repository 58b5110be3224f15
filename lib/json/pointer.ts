import { type JsonValue, valueAt } from './value';

// JSON Pointers (RFC 6901), such as `/items/0/name`. The empty pointer is the whole value.

export function childPointer(pointer: string, key: string | number): string {
  return `${pointer}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAtPointer(value: JsonValue | undefined, pointer: string): JsonValue | undefined {
  let current = value;
  for (const key of pointerKeys(pointer))
    current = Array.isArray(current) && /^\d+$/.test(key) ? current[Number(key)] : valueAt(current, key);
  return current;
}
