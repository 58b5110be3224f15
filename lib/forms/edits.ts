import { asObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { propertiesOf } from './children';
import { canShow, type Field, resolveField } from './field';
import { declaredProperties, fixedValue } from './parts';
import type { Schema } from './schema';
import { asUnparsed, readJson, readNumber, repeatedKey } from './unparsed';
import { keysOf, sameValue } from './values';

// Every edit returns a new value and leaves the rest as it was: key order, digits and unknown keys included.

/** Sets a key in its place, or removes it. `__proto__` is a key like any other. */
export function withProperty(
  object: JsonObject | undefined,
  name: string,
  value: JsonValue | undefined,
): JsonObject {
  const changed = { ...object, [name]: value };
  if (value === undefined) delete changed[name];
  return changed;
}

/** Keys for the names typed in a map's rows. A name that is `reserved`, or that an earlier row has, is marked. */
export function distinctKeys(names: string[], reserved: string[]): string[] {
  const taken = new Set(reserved);
  return names.map((name, row) => {
    if (taken.has(name)) return repeatedKey(name, row);
    taken.add(name);
    return name;
  });
}

/** Adds the required properties that can have one value only, such as a branch's tag. They go first. */
export function withFixedValues(field: Field, object: JsonObject | undefined): JsonObject {
  const missing = propertiesOf(field, object)
    .filter(({ name, required }) => required && valueAt(object, name) === undefined)
    .map(({ name, schemas }) => [name, fixedValue(schemas)])
    .filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(missing), ...object };
}

/**
 * An edit can switch a condition. The values of the fields that go are taken out of the call and shelved,
 * and come back when their fields do.
 */
export function followConditions(
  before: Field,
  after: Field,
  edited: JsonObject,
  shelved: JsonObject,
): { object: JsonObject; shelved: JsonObject } {
  const had = declaredProperties(before.parts);
  const has = declaredProperties(after.parts);
  const goes = ([name]: [string, unknown]): boolean => had.has(name) && !has.has(name);
  const returns = ([name]: [string, unknown]): boolean => has.has(name) && !had.has(name);
  const current = Object.entries(edited);
  const waiting = Object.entries(shelved);
  return {
    object: Object.fromEntries([...current.filter((entry) => !goes(entry)), ...waiting.filter(returns)]),
    shelved: Object.fromEntries([...waiting.filter((entry) => !returns(entry)), ...current.filter(goes)]),
  };
}

/** What stands in a place that cannot be unset, such as a new list item, until the user fills it in. */
export function blankValue(field: Field): JsonValue {
  switch (field.control) {
    case 'text':
      return '';
    case 'number':
      return readNumber('');
    case 'object':
      return withFixedValues(field, {});
    case 'list':
      return [];
    case 'choice':
      return field.options[0]?.value ?? null;
    case 'json':
      return emptyValue(field) ?? readJson('');
  }
}

/** The empty string, list or object, where the field has one. */
export function emptyValue({ type, control }: Field): JsonValue | undefined {
  if (control === 'choice') return undefined;
  if (type === 'string') return '';
  if (type === 'array') return [];
  return type === 'object' ? {} : undefined;
}

function survivesIn(schemas: Schema[], value: JsonValue | undefined): boolean {
  if (value === undefined || asUnparsed(value)) return false;
  const field = resolveField(schemas, value);
  if (field.control === 'choice') return field.options.some((option) => sameValue(option.value, value));
  return canShow(field, value);
}

/** The value after a change of branch. What the two branches share is kept, and nothing else leaks across. */
export function switchBranch(from: Field, to: Field, value: JsonValue | undefined): JsonValue | undefined {
  if (to.control !== 'object') {
    if (to.control === 'choice' && to.options.length === 1) return to.options[0]?.value;
    const isKept = from.control === to.control && to.type !== 'array' && value !== null && !asUnparsed(value);
    return isKept && to.control !== 'choice' && from.type === to.type ? value : undefined;
  }
  const object = asObject(value);
  const shared = propertiesOf(to, object)
    .filter(({ name, schemas }) => survivesIn(schemas, valueAt(object, name)))
    .map(({ name }) => [name, valueAt(object, name)]);
  const switched = withFixedValues(to, Object.fromEntries(shared));
  return keysOf(switched).length > 0 ? switched : undefined;
}

/** The arguments of an untouched form: nothing, but for required values that the schema fixes. */
export function initialValue(root: Schema): JsonObject {
  const field = resolveField([root], {});
  return field.pickers.length > 0 ? {} : withFixedValues(field, {});
}
