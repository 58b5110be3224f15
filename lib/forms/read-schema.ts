import { excerpt } from '../format';
import {
  asArray,
  asNumber,
  asString,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';
import { type Dialect, dialectOf, upgrade } from './dialects';
import { References } from './references';
import {
  COUNTS,
  compilePattern,
  NUMBER_BOUNDS,
  ONE_SCHEMA,
  SCHEMA_LISTS,
  SCHEMA_MAPS,
  type Schema,
} from './schema';
import { isJsonNumber, JSON_TYPES, type JsonType } from './values';

const MAX_SCHEMA_DEPTH = 64;
const MAX_SUBSCHEMAS = 20_000;

export interface SchemaDocument {
  root: Schema;
  /** Everything that was left out, anywhere in the schema. */
  problems: string[];
}

/** Reads whatever a server wrote. A part that is broken is left out with a reason, and the rest still works. */
export function readSchema(written: JsonValue): SchemaDocument {
  return new SchemaReader(written).read();
}

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

class SchemaReader {
  readonly #schemas = new Map<JsonObject, Schema>();
  /** A queue in place of recursion, so that no chain of references can overflow the stack. */
  readonly #pending: Array<{ written: JsonObject; schema: Schema; depth: number }> = [];
  readonly #problems = new Set<string>();
  readonly #references: References;
  #dialect: Dialect = '2020-12';

  constructor(private readonly written: JsonValue) {
    this.#references = new References(written);
  }

  read(): SchemaDocument {
    const root = this.#enqueue(this.written, 0);
    const { dialect, problem } = dialectOf(this.written);
    this.#dialect = dialect;
    if (problem) this.#report(root, problem);
    for (const { written, schema, depth } of this.#pending) {
      const upgraded = upgrade(written, this.#dialect);
      this.#readReference(upgraded.$ref, written, schema);
      this.#readAnnotations(upgraded, schema);
      this.#readValues(upgraded, schema);
      this.#readBounds(upgraded, schema);
      this.#readSubschemas(upgraded, schema, depth + 1);
    }
    return { root, problems: [...this.#problems] };
  }

  #enqueue(written: JsonValue | undefined, depth: number): Schema {
    if (typeof written === 'boolean') return written ? {} : { never: true };
    const known = isJsonObject(written) && this.#schemas.get(written);
    if (known) return known;
    const schema: Schema = {};
    if (!isJsonObject(written)) this.#report(schema, 'A schema must be an object or a boolean.');
    else if (depth > MAX_SCHEMA_DEPTH)
      this.#report(schema, `The schema is nested past the limit of ${MAX_SCHEMA_DEPTH} levels.`);
    else if (this.#schemas.size >= MAX_SUBSCHEMAS)
      this.#report(schema, 'The schema is past the limit of 20,000 parts.');
    else {
      this.#schemas.set(written, schema);
      this.#pending.push({ written, schema, depth });
    }
    return schema;
  }

  #report(schema: Schema, problem: string): void {
    const line = excerpt(problem, 300);
    (schema.problems ??= []).push(line);
    this.#problems.add(line);
  }

  #reject(schema: Schema, keyword: string, expected: string): void {
    this.#report(schema, `The schema's "${keyword}" must be ${expected}.`);
  }

  #readReference(reference: JsonValue | undefined, written: JsonObject, schema: Schema): void {
    if (reference === undefined) return;
    if (typeof reference !== 'string') return this.#reject(schema, '$ref', 'a string');
    const found = this.#references.follow(reference, written);
    if ('problem' in found) return this.#report(schema, found.problem);
    const target = this.#enqueue(found.target, 0);
    for (let step: Schema | undefined = target; step; step = step.target)
      if (step === schema) return this.#report(schema, `The reference ${reference} leads only to itself.`);
    target.name ??= found.name;
    schema.target = target;
  }

  #readAnnotations(written: JsonObject, schema: Schema): void {
    for (const keyword of ['title', 'description', 'format', 'contentMediaType', 'contentEncoding'] as const)
      if (typeof written[keyword] === 'string') schema[keyword] = written[keyword];
    if (written.default !== undefined) schema.default = written.default;
    if (Array.isArray(written.examples)) schema.examples = written.examples;
    if (written.deprecated === true) schema.deprecated = true;
    if (isStringList(written.enumNames)) schema.enumNames = written.enumNames;
    const discriminator = asString(valueAt(written, 'discriminator', 'propertyName'));
    if (discriminator !== undefined) schema.discriminator = discriminator;
  }

  #readValues(written: JsonObject, schema: Schema): void {
    if (written.type !== undefined) {
      const types = [...new Set(asArray(written.type) ?? [written.type])];
      if (types.length > 0 && types.every((type) => JSON_TYPES.includes(type as JsonType)))
        schema.type = types as JsonType[];
      else this.#reject(schema, 'type', `among ${JSON_TYPES.join(', ')}`);
    }
    if (written.const !== undefined) schema.const = written.const;
    if (Array.isArray(written.enum) && written.enum.length > 0) schema.enum = written.enum;
    else if (written.enum !== undefined) this.#reject(schema, 'enum', 'a list of at least one value');

    if (isStringList(written.required)) schema.required = [...new Set(written.required)];
    else if (written.required !== undefined) this.#reject(schema, 'required', 'a list of names');

    const dependents = isJsonObject(written.dependentRequired) && Object.entries(written.dependentRequired);
    if (dependents && dependents.every((entry): entry is [string, string[]] => isStringList(entry[1])))
      schema.dependentRequired = new Map(dependents);
    else if (written.dependentRequired !== undefined)
      this.#reject(schema, 'dependentRequired', 'lists of names');
  }

  #readBounds(written: JsonObject, schema: Schema): void {
    for (const keyword of NUMBER_BOUNDS) {
      const bound = written[keyword];
      const isStep = keyword === 'multipleOf';
      if (isJsonNumber(bound) && (!isStep || Number(bound) > 0)) schema[keyword] = bound;
      else if (bound !== undefined) this.#reject(schema, keyword, isStep ? 'above zero' : 'a number');
    }
    for (const keyword of COUNTS) {
      const count = asNumber(written[keyword]) ?? -1;
      if (Number.isInteger(count) && count >= 0) schema[keyword] = count;
      else if (written[keyword] !== undefined) this.#reject(schema, keyword, 'a count');
    }
    if (written.uniqueItems === true) schema.uniqueItems = true;
    if (typeof written.pattern === 'string') {
      if (this.#isPattern(written.pattern, schema)) schema.pattern = written.pattern;
    } else if (written.pattern !== undefined) this.#reject(schema, 'pattern', 'a string');
  }

  #isPattern(pattern: string, schema: Schema): boolean {
    try {
      compilePattern(pattern);
      return true;
    } catch {
      this.#report(schema, `The pattern ${pattern} is not a JavaScript regular expression.`);
      return false;
    }
  }

  #readSubschemas(written: JsonObject, schema: Schema, depth: number): void {
    for (const keyword of ONE_SCHEMA)
      if (written[keyword] !== undefined) schema[keyword] = this.#enqueue(written[keyword], depth);
    for (const keyword of SCHEMA_LISTS) {
      const list = written[keyword];
      if (Array.isArray(list) && list.length > 0)
        schema[keyword] = list.map((item) => this.#enqueue(item, depth));
      else if (list !== undefined) this.#reject(schema, keyword, 'a list of at least one schema');
    }
    for (const keyword of SCHEMA_MAPS) {
      const map = written[keyword];
      if (isJsonObject(map))
        schema[keyword] = new Map(
          Object.entries(map).map(([key, item]) => [key, this.#enqueue(item, depth)]),
        );
      else if (map !== undefined) this.#reject(schema, keyword, 'an object');
    }
    for (const pattern of schema.patternProperties?.keys() ?? []) {
      if (this.#isPattern(pattern, schema)) continue;
      // Without the pattern there is no telling which keys are additional.
      schema.patternProperties?.delete(pattern);
      schema.additionalProperties = {};
    }
  }
}
