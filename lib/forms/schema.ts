import type { JsonValue } from '../json/value';
import type { JsonNumber } from './decimal';
import type { JsonType } from './values';

/**
 * A server's schema after `readSchema`: one dialect (2020-12), references followed, and every keyword
 * of the right type. The form and the validator both work from it, so they cannot disagree.
 * Recursion makes it a cyclic graph.
 */
export interface Schema {
  /** What `$ref` leads to. */
  target?: Schema;
  /** The last part of the `$ref` that leads here, such as `Address`. */
  name?: string;
  /** The schema `false`: no value fits. */
  never?: true;
  /** Why some of what the server wrote here is left out. */
  problems?: string[];

  type?: JsonType[];
  const?: JsonValue;
  enum?: JsonValue[];
  /** Labels for `enum`, as older elicitations give them. */
  enumNames?: string[];

  title?: string;
  description?: string;
  default?: JsonValue;
  examples?: JsonValue[];
  deprecated?: boolean;
  /** The property that tells a union's branches apart, as OpenAPI names it. */
  discriminator?: string;

  format?: string;
  contentMediaType?: string;
  contentEncoding?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;

  minimum?: JsonNumber;
  maximum?: JsonNumber;
  exclusiveMinimum?: JsonNumber;
  exclusiveMaximum?: JsonNumber;
  multipleOf?: JsonNumber;

  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;

  properties?: Map<string, Schema>;
  patternProperties?: Map<string, Schema>;
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Map<string, string[]>;
  dependentSchemas?: Map<string, Schema>;
  minProperties?: number;
  maxProperties?: number;

  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
}

export const ONE_SCHEMA = [
  'items',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
] as const;
export const SCHEMA_LISTS = ['prefixItems', 'allOf', 'anyOf', 'oneOf'] as const;
export const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas'] as const;
export const NUMBER_BOUNDS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
] as const;
export const COUNTS = [
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minContains',
  'maxContains',
  'minProperties',
  'maxProperties',
] as const;

/** Many published patterns escape characters that Unicode mode refuses, such as `\_`. Throws if neither mode reads it. */
export function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}
