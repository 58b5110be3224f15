import { createContext, Script } from 'node:vm';
import { systemCodeOf } from '../errors';
import { excerpt } from '../format';
import { compilePattern } from './schema';

const PATTERN_LIMIT_MS = 250;

// Only a script run by `vm` can be stopped in the middle of a regular expression.
const timedScript = new Script('work()');
const timedScope = createContext();

/** What `work` returns, or undefined if it was stopped at the limit. */
function withinLimit<Result>(limitMs: number, work: () => Result): Result | undefined {
  try {
    return timedScript.runInContext(Object.assign(timedScope, { work }), { timeout: Math.ceil(limitMs) });
  } catch (error) {
    if (systemCodeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

export function runawayMessage(pattern: string): string {
  return `The pattern ${excerpt(pattern, 120)} was stopped after ${PATTERN_LIMIT_MS} ms, so it was not checked.`;
}

/** Runs a server's patterns, and gives up on any that backtracks without end. */
export class Patterns {
  readonly runaways = new Set<string>();
  /** The answer that a runaway pattern is taken to give. */
  runawaysMatch = true;
  readonly #expressions = new Map<string, RegExp>();
  #timesEachTest = true;

  test(pattern: string, text: string): boolean {
    if (this.runaways.has(pattern)) return this.runawaysMatch;
    const expression = this.#expressions.get(pattern) ?? compilePattern(pattern);
    this.#expressions.set(pattern, expression);
    if (!this.#timesEachTest) return expression.test(text);
    const matches = withinLimit(PATTERN_LIMIT_MS, () => expression.test(text));
    if (matches === undefined) this.runaways.add(pattern);
    return matches ?? this.runawaysMatch;
  }

  /** Timing each test is slow, so `validate` first runs under one limit, which grows with the value's length. */
  guard<Result>(length: number, validate: () => Result): Result {
    this.runaways.clear();
    this.runawaysMatch = true;
    this.#timesEachTest = false;
    try {
      const result = withinLimit(PATTERN_LIMIT_MS + length / 1000, validate);
      if (result !== undefined) return result;
    } finally {
      this.#timesEachTest = true;
    }
    return validate();
  }
}
