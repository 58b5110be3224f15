import { excerpt } from '../../format';
import type { Schema } from '../../forms/schema';
import type { JsonType } from '../../forms/values';
import { stringifyJson } from '../../json/exact';
import { camelCase, capitalise, type Identifiers } from './names';
import { block, docComment, literalType, typeKey } from './source-text';

/** The compiler multiplies out an intersection of unions, and gives up on a large one. */
const MAX_COMBINATIONS = 1000;
const MAX_ALIAS_CHAIN = 40;

const NOTED_KEYWORDS = [
  'default',
  'format',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
] as const;

/** A type, as the members of a union. */
type Union = string[];

const ANY: Union = ['any'];

function unionOf(members: string[]): Union {
  return members.includes('any') ? ANY : [...new Set(members)].filter((member) => member !== 'never');
}

function print(union: Union): string {
  return union.join(' | ') || 'never';
}

function grouped(union: Union): string {
  return union.length > 1 || union[0]?.includes(' & ') ? `(${print(union)})` : print(union);
}

function impliedTypes(schema: Schema): JsonType[] | undefined {
  if (schema.properties || schema.additionalProperties) return ['object'];
  return schema.items || schema.prefixItems ? ['array'] : undefined;
}

/** The schemas that apply to the very same value. */
function partsOf({ target, allOf = [], anyOf = [], oneOf = [] }: Schema): Schema[] {
  return [...(target ? [target] : []), ...allOf, ...anyOf, ...oneOf];
}

/** TypeScript lets an alias mention itself only inside an object or an array. */
function isCircular(alias: Schema): boolean {
  let level = new Set(partsOf(alias));
  for (let depth = 0; level.size > 0; depth++) {
    if (level.has(alias) || depth > MAX_ALIAS_CHAIN) return true;
    level = new Set([...level].flatMap(partsOf));
  }
  return false;
}

/** Its description, and the rules that a type cannot hold. */
function documentation(schema: Schema): string {
  const isImplied = (keyword: string, value: unknown): boolean =>
    keyword.endsWith('imum') && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  const rules = NOTED_KEYWORDS.filter((keyword) => schema[keyword] !== undefined)
    .filter((keyword) => !isImplied(keyword, schema[keyword]))
    .map((keyword) => `${keyword}: ${excerpt(stringifyJson(schema[keyword]), 120)}`);
  return docComment([schema.description, rules.join(', '), schema.deprecated ? 'Deprecated.' : undefined]);
}

/**
 * Writes schemas as types. A type may be wider than its schema, which is checked again at each call.
 * It is narrower in one way: a key that the schema does not list is taken for a slip.
 */
export class SchemaTypes {
  readonly #aliases = new Map<Schema, string>();

  constructor(
    private readonly prefix: string,
    private readonly identifiers: Identifiers,
  ) {}

  typeOf(schema: Schema): string {
    return print(this.#union(schema));
  }

  /** A declaration for each schema that the types so far referred to. */
  aliases(): Array<{ name: string; type: string }> {
    const declared = [];
    // The map grows while it is walked, as aliases refer to others.
    for (const [schema, name] of this.#aliases) declared.push({ name, type: this.typeOf(schema) });
    return declared;
  }

  #union(schema: Schema): Union {
    if (schema.never) return [];
    if (schema.const !== undefined) return [literalType(schema.const)];
    if (schema.enum) return unionOf(schema.enum.map(literalType));
    const choices = [schema.anyOf, schema.oneOf].flatMap((branches) =>
      branches ? [unionOf(branches.flatMap((branch) => this.#union(branch)))] : [],
    );
    const others = [
      schema.target ? this.#reference(schema.target) : ANY,
      ...(schema.allOf ?? []).map((part) => this.#union(part)),
      ...choices,
    ].filter((part) => part !== ANY);
    const addsNothing = others.length > 0 && !schema.properties?.size && !schema.items;
    const own = addsNothing ? ANY : this.#ownUnion(schema);
    return this.#intersection(own === ANY ? others : [own, ...others]);
  }

  #intersection(parts: Union[]): Union {
    if (parts.length <= 1) return parts[0] ?? ANY;
    const combinations = parts.reduce((product, part) => product * part.length, 1);
    return combinations > MAX_COMBINATIONS ? ANY : [parts.map(grouped).join(' & ')];
  }

  #reference(target: Schema): Union {
    let name = this.#aliases.get(target);
    if (name === undefined) {
      if (isCircular(target)) return ANY;
      name = this.identifiers.take(this.prefix + capitalise(camelCase(target.name ?? '') || 'root'), 'Type');
      this.#aliases.set(target, name);
    }
    return [name];
  }

  #ownUnion(schema: Schema): Union {
    const types = schema.type ?? impliedTypes(schema);
    if (!types) return ANY;
    return unionOf(
      types.map((type) => {
        if (type === 'object') return this.#object(schema);
        if (type === 'array') return this.#array(schema);
        return type === 'integer' ? 'number' : type;
      }),
    );
  }

  #array({ prefixItems, items = {}, minItems = 0 }: Schema): string {
    const list = `${grouped(this.#union(items))}[]`;
    if (!prefixItems) return list;
    const places = prefixItems.map(
      (item, index) => `${grouped(this.#union(item))}${index < minItems ? '' : '?'}`,
    );
    return `[${[...places, ...(items.never ? [] : [`...${list}`])].join(', ')}]`;
  }

  #object(schema: Schema): string {
    const required = new Set(schema.required);
    const properties = new Map(schema.properties);
    for (const key of required) if (!properties.has(key)) properties.set(key, {});
    const members = [...properties].map(
      ([key, property]) =>
        `${documentation(property)}${typeKey(key)}${required.has(key) ? '' : '?'}: ${this.typeOf(property)};`,
    );
    const rest = schema.patternProperties?.size ? {} : schema.additionalProperties;
    if (members.length === 0) return `{ [key: string]: ${this.typeOf(rest ?? {})} }`;
    const isOpen = rest ? !rest.never : !schema.properties?.size;
    return block('{', isOpen ? [...members, '[key: string]: any;'] : members, '}');
  }
}

/** Whether `{}` surely fits, so that a call may leave its arguments out. */
export function needsNothing(schema: Schema): boolean {
  return !schema.required?.length && partsOf(schema).length === 0;
}
