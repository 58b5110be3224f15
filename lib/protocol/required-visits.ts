import { asArray, asString, type JsonValue, valueAt } from '../json/value';

const URL_ELICITATION_REQUIRED = -32042;
const MAX_VISITS = 10;
const MAX_URL_LENGTH = 20_000;

export interface RequiredVisit {
  /** Where it is in the error. */
  pointer: string;
  url: string;
  message: string;
}

/** The pages that a 2025-11-25 server wants the user to visit before it serves the request that it refused. */
export function requiredVisits(error: JsonValue): RequiredVisit[] {
  if (valueAt(error, 'code') !== URL_ELICITATION_REQUIRED) return [];
  const elicitations = asArray(valueAt(error, 'data', 'elicitations')) ?? [];
  return elicitations.slice(0, MAX_VISITS).flatMap((elicitation, index) => {
    const url = asString(valueAt(elicitation, 'url'));
    const message = asString(valueAt(elicitation, 'message'))?.slice(0, 2000) ?? '';
    return url && url.length <= MAX_URL_LENGTH
      ? { pointer: `/data/elicitations/${index}`, url, message }
      : [];
  });
}
