import { LoupeError, type Problem } from '../errors';
import type { JsonValue } from '../json/value';
import { describeRpcError } from '../protocol/messages';
import { requiredVisits } from '../protocol/required-visits';

export type LocalStatus = 'failed' | 'cancelled' | 'timeout' | 'unknown';

/** How a request ended. A result with `isError` is still `ok` here. */
export type Outcome =
  | { status: 'ok'; result: JsonValue }
  | { status: 'error'; error: JsonValue }
  | { status: LocalStatus; problem: Problem; httpStatus?: number };

export const CANCELLED = {
  status: 'cancelled',
  problem: { code: 'cancelled', message: 'The call was cancelled.' },
} satisfies Outcome;

export function problemOf(outcome: Exclude<Outcome, { status: 'ok' }>, method: string): Problem {
  if (outcome.status !== 'error') return outcome.problem;
  const pages = requiredVisits(outcome.error).map(({ url }) => url);
  return {
    code: 'rpc',
    message: `The server refused ${method}: ${describeRpcError(outcome.error)}`,
    hint: pages.length > 0 ? `It asks you to open ${pages.join(' and ')} and then try again.` : undefined,
  };
}

/** The result, or the failure as an exception. */
export function resultOf(outcome: Outcome, method: string): JsonValue {
  if (outcome.status !== 'ok') throw LoupeError.from(problemOf(outcome, method));
  return outcome.result;
}
