import RandExp from 'randexp';
import { type JsonObject, type JsonValue, valueAt } from '../json/value';
import { allowsItem, extraSchemas, itemSchemas, propertiesOf, tupleLength } from './children';
import { withProperty } from './edits';
import { type Field, resolveField } from './field';
import { FORMAT_SAMPLES } from './hints';
import { firstOf } from './parts';
import type { Schema } from './schema';
import { keysOf, sameValue } from './values';

const MAX_DEPTH = 16;
const MAX_VALUES = 5000;
const MAX_LENGTH = 1000;
const ATTEMPTS = 12;

function largest(field: Field, keyword: 'minLength' | 'minItems' | 'minProperties'): number {
  return Math.min(MAX_LENGTH, Math.max(0, ...field.parts.map((part) => part[keyword] ?? 0)));
}

function* matchingTexts(pattern: string, leastLength: number): Generator<string> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    let seed = attempt + 1;
    try {
      const generator = new RandExp(pattern);
      generator.max = Math.max(attempt + 2, leastLength * 2);
      generator.randInt = (from, to) => {
        seed = (seed * 48_271) % 2_147_483_647;
        return from + (seed % (Math.min(to - from, generator.max + 8) + 1));
      };
      const text = generator.gen();
      yield* [text, text.padEnd(leastLength, 'x') + attempt];
    } catch {
      return;
    }
  }
}

function* texts(field: Field): Generator<string> {
  const least = largest(field, 'minLength');
  const sample = FORMAT_SAMPLES.get(firstOf(field.parts, 'format') ?? '');
  if (sample) yield sample;
  const word = 'example'.padEnd(least, 'x').slice(0, firstOf(field.parts, 'maxLength'));
  yield word;
  for (const { pattern } of field.parts) if (pattern !== undefined) yield* matchingTexts(pattern, least);
  for (let count = 2; count < MAX_LENGTH && count < ATTEMPTS * 4; count++)
    yield word.slice(0, -String(count).length) + count;
}

function* numbers({ parts }: Field): Generator<JsonValue> {
  const low = firstOf(parts, 'minimum') ?? firstOf(parts, 'exclusiveMinimum');
  const high = firstOf(parts, 'maximum') ?? firstOf(parts, 'exclusiveMaximum');
  const step = Number(firstOf(parts, 'multipleOf') ?? 1);
  const multiple = (count: number): number => Number((count * step).toPrecision(15));
  yield step;
  for (let offset = 0; offset < ATTEMPTS * 4; offset++) {
    yield multiple(Math.ceil(Number(low ?? 0) / step) + offset);
    if (high !== undefined) yield multiple(Math.floor(Number(high) / step) - offset);
  }
  if (low !== undefined && high !== undefined) yield* [(Number(low) + Number(high)) / 2, low, high];
}

/** Builds a small valid value: each candidate is tried against the real validator, and the first that passes is kept. */
export class ExampleBuilder {
  #budget = MAX_VALUES;

  constructor(private readonly isValid: (schema: Schema, value: JsonValue) => boolean) {}

  /** If no candidate is valid, the first is returned, and the form's check then says what to change. */
  build(schemas: Schema[], depth = 0, taken: JsonValue[] = []): JsonValue {
    let first: JsonValue | undefined;
    for (const candidate of this.#candidates(schemas, depth, [])) {
      if (first === undefined) first = candidate;
      if (this.#budget-- <= 0) break;
      if (taken.some((value) => sameValue(value, candidate))) continue;
      if (schemas.every((schema) => this.isValid(schema, candidate))) return candidate;
    }
    return first ?? null;
  }

  *#candidates(schemas: Schema[], depth: number, chosen: number[]): Generator<JsonValue> {
    const field = resolveField(schemas, undefined, chosen);
    const picker = field.pickers[chosen.length];
    if (picker) {
      for (const index of picker.labels.keys()) yield* this.#candidates(schemas, depth, [...chosen, index]);
      return;
    }
    yield* firstOf(field.parts, 'examples') ?? [];
    const fallback = firstOf(field.parts, 'default');
    if (fallback !== undefined && fallback !== null) yield fallback;
    // Recursion ends at the first chance that the schema gives.
    if (field.nullable && depth > 3) yield null;
    if (field.control === 'choice') yield* field.options.map((option) => option.value);
    else if (field.control === 'number') yield* numbers(field);
    else if (field.type === 'object') yield* this.#objects(schemas, depth, chosen);
    else if (field.type === 'array') yield* this.#lists(field, depth);
    else yield* texts(field);
    if (field.nullable || field.type === undefined) yield* [null, 1, true];
  }

  *#objects(schemas: Schema[], depth: number, chosen: number[]): Generator<JsonObject> {
    if (depth > MAX_DEPTH) return;
    // A value can switch on a condition that requires more, so the fields are worked out again after each.
    const complete = (start: JsonObject): JsonObject => {
      const missing = propertiesOf(resolveField(schemas, start, chosen), start).filter(
        ({ name, required }) => required && valueAt(start, name) === undefined,
      );
      const added = missing.map((property) => [property.name, this.build(property.schemas, depth + 1)]);
      return added.length === 0 ? start : complete({ ...start, ...Object.fromEntries(added) });
    };
    const least = complete({});
    const field = resolveField(schemas, least, chosen);
    const optional = propertiesOf(field, least).filter(({ required }) => !required);
    // An empty example shows nothing, so the top level gets an optional value if it has no other.
    const isDull = depth === 0 && keysOf(least).length === 0;
    if (!isDull) yield least;

    const additions: Array<[string, JsonValue]> = [];
    for (const { name, schemas: own } of optional) {
      const value = this.build(own, depth + 1);
      additions.push([name, value]);
      yield complete(withProperty(least, name, value));
    }
    if (isDull) yield least;
    let fuller = least;
    for (const [name, value] of additions) yield (fuller = complete(withProperty(fuller, name, value)));
    const keySchemas = field.parts.flatMap((part) => part.propertyNames ?? []);
    const pattern = [...(firstOf(field.parts, 'patternProperties')?.keys() ?? [])][0];
    for (let count = keysOf(fuller).length; count < largest(field, 'minProperties'); count++) {
      const key = this.build([{ type: ['string'], pattern }, ...keySchemas], depth + 1, keysOf(fuller));
      fuller = withProperty(fuller, String(key), this.build(extraSchemas(field) ?? [], depth + 1));
    }
    yield fuller;
  }

  *#lists(field: Field, depth: number): Generator<JsonValue[]> {
    if (depth > MAX_DEPTH) return;
    const contains = firstOf(field.parts, 'contains');
    const matches = contains ? (firstOf(field.parts, 'minContains') ?? 1) : 0;
    const length = Math.max(largest(field, 'minItems'), tupleLength(field) + matches, depth < 4 ? 1 : 0);
    const isUnique = firstOf(field.parts, 'uniqueItems');
    const list: JsonValue[] = [];
    for (let index = 0; index < Math.min(length, MAX_LENGTH) && allowsItem(field, index); index++) {
      const schemas = [
        ...itemSchemas(field, index),
        ...(contains && index >= length - matches ? [contains] : []),
      ];
      list.push(this.build(schemas, depth + 1, isUnique ? list : []));
    }
    yield* [list, []];
  }
}
