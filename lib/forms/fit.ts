import { isJsonObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { EXACT_KEYWORDS, keepsExactRule } from './exact-rules';
import type { Schema } from './schema';
import { hasType, keysOf } from './values';

const MAX_STEPS = 2000;

function within(count: number, least = 0, most = Number.POSITIVE_INFINITY): boolean {
  return count >= least && count <= most;
}

/** The rules that look at one value and at none of its children. */
function fitsOwnRules(schema: Schema, value: JsonValue): boolean {
  if (schema.never || schema.type?.every((type) => !hasType(value, type))) return false;
  if (typeof value === 'string' && !within(value.length, schema.minLength, schema.maxLength)) return false;
  if (Array.isArray(value) && !within(value.length, schema.minItems, schema.maxItems)) return false;
  return EXACT_KEYWORDS.every((keyword) => keepsExactRule(keyword, schema, value));
}

/**
 * A quick opinion on whether a value is valid, for choosing which fields to show. It is safe in the page:
 * it runs no pattern, and says yes to whatever lies past its step limit. The verdict is `checkArguments`.
 */
export function seemsValid(root: Schema, rootValue: JsonValue): boolean {
  let steps = 0;

  function fitsObject(schema: Schema, object: JsonObject): boolean {
    if (schema.required?.some((key) => valueAt(object, key) === undefined)) return false;
    const others = schema.patternProperties ? undefined : schema.additionalProperties;
    return keysOf(object).every((key) => fits(schema.properties?.get(key) ?? others, object[key] ?? null));
  }

  function fitsList(schema: Schema, list: JsonValue[]): boolean {
    if (schema.contains && !list.some((item) => fits(schema.contains, item))) return false;
    return list.every((item, index) => fits(schema.prefixItems?.[index] ?? schema.items, item));
  }

  function fits(schema: Schema | undefined, value: JsonValue): boolean {
    if (!schema || ++steps > MAX_STEPS) return true;
    if (!fitsOwnRules(schema, value)) return false;
    if (isJsonObject(value) && !fitsObject(schema, value)) return false;
    if (Array.isArray(value) && !fitsList(schema, value)) return false;
    const holds = (part: Schema | undefined): boolean => fits(part, value);
    if (schema.not && holds(schema.not)) return false;
    if (schema.if && !holds(holds(schema.if) ? schema.then : schema.else)) return false;
    return (
      holds(schema.target) &&
      (schema.allOf?.every(holds) ?? true) &&
      (schema.anyOf?.some(holds) ?? true) &&
      (schema.oneOf?.some(holds) ?? true)
    );
  }

  return fits(root, rootValue);
}
