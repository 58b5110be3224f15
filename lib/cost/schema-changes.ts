import { compareNumbers } from '../forms/decimal';
import { readSchema } from '../forms/read-schema';
import type { Schema } from '../forms/schema';
import type { JsonValue } from '../json/value';
import { listSome } from './findings/check';
import { sortedJson } from './render-claude';

export interface Change {
  message: string;
  /** A call that used to work may now fail, or its result may lack what a caller reads. */
  isBreaking: boolean;
}

/** An input breaks callers by accepting less. An output breaks them by promising less. */
type Side = 'input' | 'output';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'] as const;
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'] as const;
const EXACT_RULES = ['pattern', 'format', 'multipleOf', 'uniqueItems'] as const;

/** Folds references and `allOf` into one schema, so that moving a part into `$defs` is no change. */
function resolve(schema: Schema, seen = new Set<Schema>()): Schema {
  if (seen.has(schema) || seen.size > 100) return {};
  seen.add(schema);
  const { target, allOf = [], ...own } = schema;
  const parts = [...(target ? [target] : []), ...allOf].map((part) => resolve(part, seen));
  return [...parts, own].reduce((merged, part) => ({
    ...merged,
    ...part,
    properties: new Map([...(merged.properties ?? []), ...(part.properties ?? [])]),
    required: [...(merged.required ?? []), ...(part.required ?? [])],
  }));
}

/** A schema's alternatives, each with one type at most: `anyOf` and a list of types read the same. */
function alternatives(schema: Schema): Schema[] {
  const { anyOf, oneOf, ...shared } = resolve(schema);
  const branches = (anyOf ?? oneOf)?.map((branch) => resolve({ allOf: [shared, branch] })) ?? [shared];
  return branches.flatMap((branch) => branch.type?.map((type) => ({ ...branch, type: [type] })) ?? [branch]);
}

function typeOf(schema: Schema): string {
  return schema.never ? 'nothing' : (schema.type?.[0] ?? 'any value');
}

function covers(wide: Schema, narrow: Schema): boolean {
  const [a, b] = [typeOf(wide), typeOf(narrow)];
  return a === b || a === 'any value' || b === 'nothing' || (a === 'number' && b === 'integer');
}

/** The listed values of some alternatives, or undefined if any of them takes other values too. */
function valuesOf(schemas: Schema[]): Set<string> | undefined {
  const lists = schemas
    .filter((schema) => typeOf(schema) !== 'null')
    .map((schema) => (schema.const === undefined ? schema.enum : [schema.const]));
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  return new Set(lists.flat().map((value) => sortedJson(value)));
}

/** How alike two branches of a union are: by the value of their tag, then by their properties and types. */
function likeness(a: Schema, b: Schema): number {
  let score = Number(typeOf(a) === typeOf(b)) - (b.properties?.size ?? 0);
  for (const [name, property] of a.properties ?? []) {
    const other = b.properties?.get(name);
    const [tag, otherTag] = [property, other].map((each) => each && [...(valuesOf([each]) ?? [])].join());
    if (other) score += tag && tag === otherTag ? 100 : 2;
  }
  return score;
}

/** The branch that `a` became. Among equals, it is the one in the same place. */
function counterpart(a: Schema, samePlace: Schema | undefined, branches: Schema[]): Schema | undefined {
  if (samePlace && likeness(a, samePlace) === likeness(a, a) && covers(samePlace, a)) return samePlace;
  let best: { branch: Schema; score: number } | undefined;
  for (const branch of branches.filter((b) => covers(b, a) || covers(a, b))) {
    const score = likeness(a, branch) + (branch === samePlace ? 0.5 : 0);
    if (!best || score > best.score) best = { branch, score };
  }
  return best?.branch;
}

class Comparison {
  readonly changes = new Map<string, Change>();
  readonly #seen = new Map<Schema, Set<Schema>>();
  /** A queue in place of recursion, as references can chain without limit. */
  readonly #pending: Array<[before: Schema, after: Schema, path: string]>;

  constructor(
    private readonly side: Side,
    before: Schema,
    after: Schema,
  ) {
    this.#pending = [[before, after, '']];
    for (const pair of this.#pending) this.#compare(...pair);
  }

  #note(path: string, what: string, effect: 'narrows' | 'widens' | 'breaks' | 'neutral'): void {
    const subject = this.side === 'input' ? path || 'The input' : `The output${path && `'s ${path}`}`;
    const isBreaking = effect === 'breaks' || effect === (this.side === 'input' ? 'narrows' : 'widens');
    const message = `${subject} ${what}.`;
    this.changes.set(message, { message, isBreaking });
  }

  #compare(before: Schema, after: Schema, path: string): void {
    const seen = this.#seen.get(before) ?? new Set();
    if (seen.has(after)) return;
    this.#seen.set(before, seen.add(after));

    const [old, current] = [alternatives(before), alternatives(after)];
    const lost = old.some((a) => !current.some((b) => covers(b, a)));
    const gained = current.some((b) => !old.some((a) => covers(a, b)));
    if (lost || gained) {
      const [from, to] = [old, current].map((list) => [...new Set(list.map(typeOf))].join(' or '));
      const oneWay = lost ? 'narrows' : 'widens';
      this.#note(path, `changed from ${from} to ${to}`, lost && gained ? 'breaks' : oneWay);
    }
    this.#compareValues(valuesOf(old), valuesOf(current), path);
    for (const [place, a] of old.entries()) {
      // A branch that is one listed value was compared above, with all the others.
      const isValue = typeOf(a) === 'null' || (old.length > 1 && a.const !== undefined);
      const b = isValue ? undefined : counterpart(a, current[place], current);
      if (!b) continue;
      this.#compareRules(a, b, path);
      this.#compareMembers(a, b, path);
    }
  }

  #compareValues(old: Set<string> | undefined, current: Set<string> | undefined, path: string): void {
    if (!old && current) this.#note(path, `is now limited to ${listSome([...current])}`, 'narrows');
    if (old && !current) this.#note(path, 'is no longer limited to listed values', 'widens');
    if (!old || !current) return;
    const removed = [...old].filter((value) => !current.has(value));
    const added = [...current].filter((value) => !old.has(value));
    if (removed.length > 0) this.#note(path, `no longer allows ${listSome(removed)}`, 'narrows');
    if (added.length > 0) this.#note(path, `now also allows ${listSome(added)}`, 'widens');
  }

  #compareRules(a: Schema, b: Schema, path: string): void {
    for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS, ...EXACT_RULES]) {
      if (String(a[keyword]) === String(b[keyword])) continue;
      const what = `changed its ${keyword} from ${a[keyword] ?? 'none'} to ${b[keyword] ?? 'none'}`;
      if (a[keyword] === undefined) this.#note(path, what, 'narrows');
      else if (b[keyword] === undefined) this.#note(path, what, 'widens');
      else if (EXACT_RULES.some((rule) => rule === keyword)) this.#note(path, what, 'breaks');
      else {
        const rise = compareNumbers(b[keyword] as number, a[keyword] as number);
        const isLower = LOWER_BOUNDS.some((bound) => bound === keyword);
        if (rise !== 0) this.#note(path, what, rise > 0 === isLower ? 'narrows' : 'widens');
      }
    }
    const [from, to] = [a, b].map((schema) =>
      schema.default === undefined ? 'none' : sortedJson(schema.default),
    );
    if (from !== to) this.#note(path, `changed its default from ${from} to ${to}`, 'neutral');
    if (a.description !== b.description) this.#note(path, 'has a new description', 'neutral');
  }

  #compareMembers(a: Schema, b: Schema, path: string): void {
    const [wasRequired, isRequired] = [new Set(a.required), new Set(b.required)];
    for (const name of new Set([
      ...(a.properties?.keys() ?? []),
      ...(b.properties?.keys() ?? []),
      ...isRequired,
    ])) {
      const [old, current] = [a.properties?.get(name), b.properties?.get(name)];
      const member = path ? `${path}.${name}` : name;
      if (old && !current) this.#note(member, 'was removed', 'breaks');
      else if (isRequired.has(name) && !wasRequired.has(name))
        this.#note(member, old ? 'is now required' : 'was added, and is required', 'narrows');
      else if (wasRequired.has(name) && !isRequired.has(name))
        this.#note(member, 'is now optional', 'widens');
      else if (current && !old) this.#note(member, 'was added', 'neutral');
      if (old && current) this.#pending.push([old, current, member]);
    }

    if (a.items || b.items) this.#pending.push([a.items ?? {}, b.items ?? {}, `${path}[]`]);
    const [rest = {}, newRest = {}] = [a.additionalProperties, b.additionalProperties];
    if (newRest.never && !rest.never) this.#note(path, 'no longer allows other properties', 'narrows');
    else if (rest.never && !newRest.never) this.#note(path, 'now allows other properties', 'neutral');
    else if (a.additionalProperties || b.additionalProperties)
      this.#pending.push([rest, newRest, `${path}.*`]);
  }
}

export function schemaChanges(side: Side, before: JsonValue, after: JsonValue): Change[] {
  return [...new Comparison(side, readSchema(before).root, readSchema(after).root).changes.values()];
}
