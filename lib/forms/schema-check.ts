import { createContext, Script } from 'node:vm';
import { messageOf, systemCodeOf } from '../errors';
import { excerpt } from '../format';
import { parseJson, stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import { ExampleBuilder } from './example';
import { explain } from './explain';
import type { CheckResult, Issue } from './issues';
import { readSchema, type SchemaDocument } from './read-schema';
import { compilePattern } from './schema';
import { Validator } from './validator';

const PATTERN_LIMIT_MS = 250;
/** Only a script run by `vm` can be stopped in the middle of a regular expression. */
const timedTest = new Script('expression.test(text)');
const timedScope = createContext({ expression: /^/, text: '' });

/** One schema, compiled once and checked against any number of values. It blocks, so it belongs in a worker. */
export class SchemaCheck {
  readonly document: SchemaDocument;
  readonly #validator = new Validator((pattern, text) => this.#testPattern(pattern, text));
  readonly #expressions = new Map<string, RegExp>();
  readonly #runawayPatterns = new Set<string>();
  #runawayMatches = true;

  constructor(schema: JsonValue) {
    this.document = readSchema(schema);
  }

  check(valueJson: string): CheckResult {
    const problems = [...this.document.problems];
    const result: CheckResult = { issues: [] };
    this.#runawayPatterns.clear();
    try {
      const { root } = this.document;
      const exact = parseJson(valueJson);
      const rounded = JSON.parse(valueJson);
      const revalidate = (schema = root, pointer = ''): ReturnType<Validator['failures']> =>
        this.#validator.failures(schema, exact, rounded, pointer);

      this.#runawayMatches = true;
      result.issues = explain(revalidate(), revalidate);
      if (this.#runawayPatterns.size > 0) {
        // A second pass, in which they fail, shows which fields they belong to.
        this.#runawayMatches = false;
        result.unchecked = revalidate()
          .filter(({ keyword, params }) => keyword === 'pattern' && this.#runawayPatterns.has(params.pattern))
          .map(({ pointer, params }): Issue => ({ pointer, message: runawayMessage(params.pattern) }));
        problems.push(...[...this.#runawayPatterns].map(runawayMessage));
      }
    } catch (error) {
      const reason =
        error instanceof RangeError
          ? 'it refers to itself without end, or nests too deeply'
          : messageOf(error);
      problems.push(`The schema could not be applied: ${reason}.`);
    }
    if (problems.length > 0) result.schemaProblem = problems.slice(0, 3).join(' ');
    return result;
  }

  example(): JsonValue {
    const builder = new ExampleBuilder(
      (schema, value) =>
        this.#validator.failures(schema, value, JSON.parse(stringifyJson(value))).length === 0,
    );
    return builder.build([this.document.root, { type: ['object'] }]);
  }

  #testPattern(pattern: string, text: string): boolean {
    if (this.#runawayPatterns.has(pattern)) return this.#runawayMatches;
    const expression = this.#expressions.get(pattern) ?? compilePattern(pattern);
    this.#expressions.set(pattern, expression);
    try {
      return timedTest.runInContext(Object.assign(timedScope, { expression, text }), {
        timeout: PATTERN_LIMIT_MS,
      });
    } catch (error) {
      if (systemCodeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      this.#runawayPatterns.add(pattern);
      return this.#runawayMatches;
    }
  }
}

function runawayMessage(pattern: string): string {
  return `The pattern ${excerpt(pattern, 120)} was stopped after ${PATTERN_LIMIT_MS} ms, so it was not checked.`;
}
