import { Ajv2020, type AnySchema, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { valueAtPointer } from '../json/pointer';
import type { JsonValue } from '../json/value';
import { EXACT_KEYWORDS, keepsExactRule } from './exact-rules';
import { COUNTS, ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS, type Schema } from './schema';

/** A rule that a value broke, with the schema that holds the rule. */
export interface Failure {
  keyword: string;
  pointer: string;
  schema: Schema;
  params: ErrorObject['params'];
  /** Set when the rule is about a key's name and not its value. */
  propertyName?: string;
}

const PLAIN_KEYWORDS = ['type', 'format', 'pattern', 'required', 'uniqueItems', ...COUNTS] as const;

/** Validates against a schema or any part of it. It runs a server's patterns, so it belongs in a worker. */
export class Validator {
  readonly #ajv: Ajv2020;
  readonly #ids = new Map<Schema, string>();
  readonly #sources = new Map<unknown, Schema>();
  #exactValue: JsonValue = null;

  constructor(testPattern: (pattern: string, text: string) => boolean) {
    const regExp = (pattern: string): { test: (text: string) => boolean; toString: () => string } => ({
      test: (text) => testPattern(pattern, text),
      toString: () => pattern,
    });
    this.#ajv = new Ajv2020({
      allErrors: true,
      verbose: true,
      messages: false,
      strict: false,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      logger: false,
      formats: fullFormats,
      code: { optimize: false, regExp: Object.assign(regExp, { code: 'regExp' }) },
    });
    // Ajv sees doubles, so these rules are checked against the exact value.
    for (const keyword of EXACT_KEYWORDS) {
      this.#ajv.removeKeyword(keyword).addKeyword({
        keyword,
        errors: false,
        validate: (_rule: unknown, data: JsonValue, holder: unknown, place?: { instancePath: string }) => {
          const exact =
            typeof data === 'string' ? data : valueAtPointer(this.#exactValue, place?.instancePath ?? '');
          return keepsExactRule(keyword, this.#sources.get(holder) ?? {}, exact ?? null);
        },
      });
    }
  }

  compile(schema: Schema): ValidateFunction {
    return this.#ajv.getSchema(this.#register(schema)) as ValidateFunction;
  }

  /** The rules that the part of `value` at `pointer` breaks. `rounded` is the same value with plain numbers. */
  failures(schema: Schema, value: JsonValue, rounded: JsonValue, pointer = ''): Failure[] {
    const validate = this.compile(schema);
    this.#exactValue = valueAtPointer(value, pointer) ?? null;
    validate(valueAtPointer(rounded, pointer));
    return (validate.errors ?? []).map((error) => ({
      keyword: error.keyword,
      pointer: pointer + error.instancePath,
      schema: this.#sources.get(error.parentSchema) ?? {},
      params: error.params,
      propertyName: error.propertyName,
    }));
  }

  #register(schema: Schema): string {
    let id = this.#ids.get(schema);
    if (id === undefined) {
      id = `part-${this.#ids.size}`;
      this.#ids.set(schema, id);
      this.#ajv.addSchema(this.#translate(schema), id);
    }
    return id;
  }

  #translate(schema: Schema): AnySchema {
    if (schema.never) return false;
    const rules: Record<string, unknown> = {};
    this.#sources.set(rules, schema);
    if (schema.target) rules.$ref = this.#register(schema.target);
    for (const keyword of PLAIN_KEYWORDS) if (schema[keyword] !== undefined) rules[keyword] = schema[keyword];
    for (const keyword of EXACT_KEYWORDS) if (schema[keyword] !== undefined) rules[keyword] = true;
    if (schema.dependentRequired) rules.dependentRequired = Object.fromEntries(schema.dependentRequired);
    for (const keyword of ONE_SCHEMA) if (schema[keyword]) rules[keyword] = this.#translate(schema[keyword]);
    for (const keyword of SCHEMA_LISTS)
      if (schema[keyword]) rules[keyword] = schema[keyword].map((part) => this.#translate(part));
    for (const keyword of SCHEMA_MAPS) {
      const parts =
        schema[keyword] && [...schema[keyword]].map(([key, part]) => [key, this.#translate(part)]);
      if (parts) rules[keyword] = Object.fromEntries(parts);
    }
    return rules;
  }
}
