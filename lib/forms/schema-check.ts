import { messageOf } from '../errors';
import { parseJson, stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import { ExampleBuilder } from './example';
import { explain } from './explain';
import type { CheckResult, Issue } from './issues';
import { Patterns, runawayMessage } from './patterns';
import { readSchema, type SchemaDocument } from './read-schema';
import type { Schema } from './schema';
import { type Failure, Validator } from './validator';

const SHOWN_PROBLEMS = 3;
const AN_OBJECT: Schema = { type: ['object'] };

/** One schema, compiled once and checked against any number of values. It blocks, so it belongs in a worker. */
export class SchemaCheck {
  readonly #document: SchemaDocument;
  readonly #patterns = new Patterns();
  readonly #validator = new Validator((pattern, text) => this.#patterns.test(pattern, text));

  constructor(schema: JsonValue) {
    this.#document = readSchema(schema);
  }

  check(valueJson: string): CheckResult {
    const { root } = this.#document;
    const problems = [...this.#document.problems];
    const result: CheckResult = { issues: [] };
    try {
      const exact = parseJson(valueJson);
      const rounded = JSON.parse(valueJson);
      const validate = (schema = root, pointer = ''): Failure[] =>
        this.#validator.failures(schema, exact, rounded, pointer);
      // Compiled first, since a compilation that is stopped halfway would be left broken.
      this.#validator.compile(root);
      result.issues = explain(this.#patterns.guard(valueJson.length, validate), validate);
      const { runaways } = this.#patterns;
      if (runaways.size > 0) result.unchecked = this.#uncheckedPlaces(validate);
      problems.push(...[...runaways].map(runawayMessage));
    } catch (error) {
      const reason =
        error instanceof RangeError
          ? 'it refers to itself without end, or nests too deeply'
          : messageOf(error);
      problems.push(`The schema could not be applied: ${reason}.`);
    }
    if (problems.length > 0) result.schemaProblem = problems.slice(0, SHOWN_PROBLEMS).join(' ');
    return result;
  }

  example(): JsonValue {
    this.#patterns.runawaysMatch = true;
    const isValid = (schema: Schema, value: JsonValue): boolean =>
      this.#validator.failures(schema, value, JSON.parse(stringifyJson(value))).length === 0;
    return new ExampleBuilder(isValid).build([this.#document.root, AN_OBJECT]);
  }

  /** Another pass, in which the runaway patterns fail, shows which fields they belong to. */
  #uncheckedPlaces(validate: () => Failure[]): Issue[] {
    this.#patterns.runawaysMatch = false;
    return validate()
      .filter(({ keyword, params }) => keyword === 'pattern' && this.#patterns.runaways.has(params.pattern))
      .map(({ pointer, params }) => ({ pointer, message: runawayMessage(params.pattern) }));
  }
}
