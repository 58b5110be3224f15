import { isJsonObject, type JsonValue, valueAt } from '../json/value';
import { bestBranch, readUnion } from './branches';
import { seemsValid } from './fit';
import { declaredTypes, firstOf, listedOptions, type Option, partsOf, typesOf } from './parts';
import type { Schema } from './schema';
import { asUnparsed } from './unparsed';
import { hasType, isJsonNumber, type JsonType } from './values';

/** `json` is for a value that the schema gives no structure. */
export type Control = 'text' | 'number' | 'choice' | 'object' | 'list' | 'json';

/** A choice between the branches of a union. */
interface Picker {
  labels: string[];
  selected: number;
}

/** How to edit one value. It is worked out afresh for each value, since branches and conditions depend on it. */
export interface Field {
  control: Control;
  type?: JsonType;
  /** Every schema that applies, with the selected branches and the conditions that hold. */
  parts: Schema[];
  pickers: Picker[];
  /** What a `choice` offers. */
  options: Option[];
  nullable: boolean;
}

const MAX_PARTS = 500;
const BOOLEANS: Option[] = [
  { value: true, label: 'true' },
  { value: false, label: 'false' },
];
const NULL: Option = { value: null, label: 'null' };

export function selectedBranches(field: Field): number[] {
  return field.pickers.map((picker) => picker.selected);
}

/** Gathers the schemas that apply to one value. */
class Resolution {
  readonly parts = new Set<Schema>();
  readonly pickers: Picker[] = [];
  readonly optionLists: Option[][] = [];
  hasNullBranch = false;

  constructor(
    schemas: Schema[],
    private readonly value: JsonValue | undefined,
    private readonly chosen: number[],
  ) {
    for (const schema of schemas) this.#add(schema);
    for (const part of this.parts) {
      if (this.parts.size > MAX_PARTS) break;
      if (part.anyOf) this.addUnion(part.anyOf, part.discriminator);
      if (part.oneOf) this.addUnion(part.oneOf, part.discriminator);
      this.#addConditions(part);
    }
  }

  #add(schema: Schema | undefined): void {
    if (schema) for (const part of partsOf([schema])) this.parts.add(part);
  }

  #addConditions(part: Schema): void {
    if (part.if) this.#add(seemsValid(part.if, this.value ?? {}) ? part.then : part.else);
    for (const [name, schema] of part.dependentSchemas ?? [])
      if (valueAt(this.value, name) !== undefined) this.#add(schema);
  }

  addUnion(written: Schema[], discriminator?: string): void {
    const union = readUnion(written, discriminator);
    if (!union) return;
    const { branches, labels, options } = union;
    this.hasNullBranch ||= union.isNullable;
    if (options) return void this.optionLists.push(options);
    if (branches.length === 1) return this.#add(branches[0]);
    const chosen = this.chosen[this.pickers.length] ?? branches.length;
    const selected = chosen < branches.length ? chosen : bestBranch(branches, this.value ?? undefined);
    this.pickers.push({ labels, selected });
    this.#add(branches[selected]);
  }
}

const ANY_OBJECT: Schema = { type: ['object'] };
const NAMED_FIELDS: Schema = { type: ['object'] };

/** Arguments are an object. At the top, a schema with no properties means "no arguments" and not "any JSON". */
export function rootSchemas(root: Schema): Schema[] {
  const isOpen = partsOf([root]).some(
    (part) => part.problems ?? (part.additionalProperties && !part.additionalProperties.never),
  );
  return [root, isOpen ? ANY_OBJECT : NAMED_FIELDS];
}

function hasObjectStructure(parts: Schema[]): boolean {
  if (parts.includes(NAMED_FIELDS)) return true;
  const describesValues = (schema: Schema | undefined): boolean =>
    schema !== undefined &&
    (['never', 'type', 'target', 'anyOf', 'oneOf', 'allOf', 'enum', 'properties'] as const).some(
      (keyword) => schema[keyword],
    );
  return parts.some(
    (part) =>
      part.properties?.size ||
      part.patternProperties?.size ||
      part.required?.length ||
      describesValues(part.additionalProperties),
  );
}

function controlFor(type: JsonType | undefined, parts: Schema[]): Control {
  if (type === 'string') return 'text';
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'object' && hasObjectStructure(parts)) return 'object';
  if (type === 'array' && (firstOf(parts, 'items') ?? firstOf(parts, 'prefixItems'))) return 'list';
  return 'json';
}

/** `chosen` holds the branches that the user picked, in the order of `pickers`. Others are picked to suit the value. */
export function resolveField(schemas: Schema[], value: JsonValue | undefined, chosen: number[] = []): Field {
  const resolution = new Resolution(schemas, asUnparsed(value) ? undefined : value, chosen);
  const allTypes = typesOf([...resolution.parts]);
  const listed = listedOptions([...resolution.parts], resolution.optionLists);
  const types =
    allTypes?.filter((type) => type !== 'null' && !(type === 'integer' && allTypes.includes('number'))) ?? [];
  if (!listed && types.length > 1) resolution.addUnion(types.map((type) => ({ type: [type] })));

  const parts = [...resolution.parts];
  const type = types.length > 1 ? declaredTypes(parts)?.[0] : types[0];
  const nullable = resolution.hasNullBranch || (!listed && allTypes?.includes('null') === true);
  const field = { parts, pickers: resolution.pickers, nullable };

  let options = listed ?? (type === 'boolean' ? BOOLEANS : undefined);
  if (nullable && types.length === 0 && allTypes) options ??= [];
  if (!options) return { ...field, type, control: controlFor(type, parts), options: [] };
  if (nullable && !options.some((option) => option.value === null)) options = [...options, NULL];
  return { ...field, type, control: 'choice', options };
}

/** Whether the field's control can show a value exactly. One that it can't is edited as JSON, so nothing is lost. */
export function canShow(field: Field, value: JsonValue | undefined): boolean {
  if (value === undefined || (value === null && field.nullable)) return true;
  const isUnparsed = asUnparsed(value) !== undefined;
  switch (field.control) {
    case 'text':
      // A browser's text box turns every carriage return into a line feed.
      return typeof value === 'string' && !isUnparsed && !value.includes('\r');
    case 'number':
      return isJsonNumber(value) || isUnparsed;
    case 'choice':
      return !isUnparsed;
    case 'object':
      return isJsonObject(value);
    case 'list':
      return hasType(value, 'array');
    case 'json':
      return true;
  }
}

/** Why part of this field's schema is left out. */
export function problemsOf(field: Field): string[] {
  return field.parts.flatMap((part) => part.problems ?? []);
}
