import type { JsonValue } from '../json/value';
import { compareNumbers, isMultipleOf, type JsonNumber } from './decimal';
import { NUMBER_BOUNDS, type Schema } from './schema';
import { isJsonNumber, sameValue } from './values';

/** The keywords whose verdict can depend on digits that a double loses. */
export const EXACT_KEYWORDS = ['const', 'enum', ...NUMBER_BOUNDS] as const;

const WITHIN_BOUND: Record<
  (typeof NUMBER_BOUNDS)[number],
  (value: JsonNumber, bound: JsonNumber) => boolean
> = {
  minimum: (value, bound) => compareNumbers(value, bound) >= 0,
  maximum: (value, bound) => compareNumbers(value, bound) <= 0,
  exclusiveMinimum: (value, bound) => compareNumbers(value, bound) > 0,
  exclusiveMaximum: (value, bound) => compareNumbers(value, bound) < 0,
  multipleOf: isMultipleOf,
};

export function keepsExactRule(
  keyword: (typeof EXACT_KEYWORDS)[number],
  schema: Schema,
  value: JsonValue,
): boolean {
  if (keyword === 'const') return schema.const === undefined || sameValue(value, schema.const);
  if (keyword === 'enum') return schema.enum?.some((option) => sameValue(value, option)) ?? true;
  const bound = schema[keyword];
  return bound === undefined || !isJsonNumber(value) || WITHIN_BOUND[keyword](value, bound);
}
