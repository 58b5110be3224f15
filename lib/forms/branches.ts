import { excerpt } from '../format';
import { isJsonObject, type JsonValue, valueAt } from '../json/value';
import { seemsValid } from './fit';
import {
  declaredProperties,
  firstOf,
  fixedValue,
  listedOptions,
  type Option,
  optionLabel,
  partsOf,
  typesOf,
} from './parts';
import type { Schema } from './schema';
import { hasType, keysOf, sameValue } from './values';

const MAX_BRANCHES = 1000;

/** Generators write "undefined" as `{"not": {}}`. */
function acceptsNothing(schema: Schema): boolean {
  return schema.never ?? (schema.not !== undefined && Object.keys(schema.not).length === 0);
}

/** A union's branches, with any branch that is only another union replaced by its own. */
function flattenBranches(written: Schema[]): Schema[] {
  const seen = new Set<Schema>();
  const flatten = (branch: Schema): Schema[] => {
    if (seen.has(branch) || seen.size >= MAX_BRANCHES) return [];
    seen.add(branch);
    const parts = partsOf([branch]);
    if (parts.some(acceptsNothing)) return [];
    const [inner, ...others] = parts
      .flatMap((part) => [part.anyOf, part.oneOf])
      .filter((union) => union !== undefined);
    const isOnlyUnion = inner && others.length === 0 && !typesOf(parts) && !listedOptions(parts);
    return isOnlyUnion ? inner.flatMap(flatten) : [branch];
  };
  return written.flatMap(flatten);
}

function isNullBranch(branch: Schema): boolean {
  const parts = partsOf([branch]);
  return typesOf(parts)?.join() === 'null' || fixedValue(parts) === null;
}

/** True for a branch such as `{required: ["id"]}`, which is a rule about the fields and brings none of its own. */
function isOnlyRule(branch: Schema): boolean {
  const shapes = [
    'type',
    'const',
    'enum',
    'properties',
    'items',
    'prefixItems',
    'anyOf',
    'oneOf',
    'problems',
  ] as const;
  const parts = partsOf([branch]);
  return shapes.every((keyword) => firstOf(parts, keyword) === undefined);
}

/** The union as one list of values, if that is all it is. */
function branchOptions(branches: Schema[]): Option[] | undefined {
  const options: Option[] = [];
  for (const branch of branches) {
    const parts = partsOf([branch]);
    const listed = listedOptions(parts);
    if (!listed) return undefined;
    const [only] = listed;
    if (only && listed.length === 1)
      options.push({
        ...only,
        label: firstOf(parts, 'title') ?? only.label,
        description: firstOf(parts, 'description'),
      });
    else options.push(...listed);
  }
  return options;
}

/** The properties of a branch that have one fixed value. */
function tagsOf(parts: Schema[]): Map<string, JsonValue> {
  const tags = new Map<string, JsonValue>();
  for (const [name, schemas] of declaredProperties(parts)) {
    const value = fixedValue(schemas);
    if (value !== undefined) tags.set(name, value);
  }
  return tags;
}

function describeShape(parts: Schema[]): string | undefined {
  const options = listedOptions(parts);
  if (options) return options.map((option) => option.label).join(' | ');
  const types = typesOf(parts)?.join(' or ');
  const names = firstOf(parts, 'required') ?? [...declaredProperties(parts).keys()];
  if (types === 'object' && names.length > 0) return `{ ${names.join(', ')} }`;
  const itemTypes = typesOf(partsOf(parts.flatMap((part) => part.items ?? [])));
  if (types === 'array') return itemTypes ? `list of ${itemTypes.join(' or ')}` : 'list';
  const format = firstOf(parts, 'format');
  return format ? `${types ?? 'string'} (${format})` : types;
}

/** Names each branch by its title, its tag, the name it is referred to by, or else its shape. */
function branchLabels(branches: Schema[], discriminator: string | undefined): string[] {
  const allParts = branches.map((branch) => partsOf([branch]));
  const allTags = allParts.map(tagsOf);
  const labels = allParts.map((parts, index) => {
    const tags = [...(allTags[index] ?? [])];
    const isTelling = ([name, value]: [string, JsonValue]): boolean =>
      allTags.every((others, other) => other === index || !sameValue(others.get(name), value));
    const tag = tags.find(([name]) => name === discriminator) ?? tags.find(isTelling);
    const name = typesOf(parts)?.includes('object') ? firstOf(parts, 'name') : undefined;
    return excerpt(
      firstOf(parts, 'title') ?? (tag && optionLabel(tag[1])) ?? name ?? describeShape(parts) ?? 'any JSON',
      60,
    );
  });
  return labels.map((label, index) =>
    labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} (${index + 1})`,
  );
}

export interface Union {
  /** All but `null`. */
  branches: Schema[];
  labels: string[];
  isNullable: boolean;
  /** Set when the branches are only values to choose from. */
  options?: Option[];
}

/** A form asks again at each keystroke, and a union can have thousands of branches. */
const unions = new WeakMap<Schema[], Union | undefined>();

/** Undefined for a union that is only a rule about other fields. */
export function readUnion(written: Schema[], discriminator?: string): Union | undefined {
  if (unions.has(written)) return unions.get(written);
  const all = flattenBranches(written);
  const branches = all.filter((branch) => !isNullBranch(branch));
  const options = branches.length === 1 ? undefined : branchOptions(branches);
  const labels = options ? [] : branchLabels(branches, discriminator);
  const union = all.every(isOnlyRule)
    ? undefined
    : { branches, labels, options, isNullable: branches.length < all.length };
  unions.set(written, union);
  return union;
}

/** How well a branch suits a value that may be half filled in. */
function suitability(branch: Schema, value: JsonValue): number {
  const parts = partsOf([branch]);
  const types = typesOf(parts);
  if (types?.every((type) => !hasType(value, type))) return Number.NEGATIVE_INFINITY;
  let score = seemsValid(branch, value) ? 10 : 0;
  // A branch with controls is better than one that takes anything.
  if (listedOptions(parts)) score += score > 0 ? 2 : -1;
  else if (types) score += 1;
  if (!isJsonObject(value)) return score;

  const properties = declaredProperties(parts);
  score += 20 * keysOf(value).filter((key) => properties.has(key)).length;
  for (const [name, tag] of tagsOf(parts)) {
    const given = valueAt(value, name);
    if (given !== undefined && !sameValue(given, tag)) score -= 1e6;
  }
  return score;
}

export function bestBranch(branches: Schema[], value: JsonValue | undefined): number {
  if (value === undefined) return 0;
  const scores = branches.map((branch) => suitability(branch, value));
  return scores.indexOf(Math.max(...scores));
}
