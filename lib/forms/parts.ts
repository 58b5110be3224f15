import { stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import type { Schema } from './schema';
import { type JsonType, sameValue } from './values';

// One value often answers to several schemas at once, through `$ref` and `allOf`. These are its parts.

/** The given schemas, and all that they include without a choice or a condition. */
export function partsOf(schemas: Iterable<Schema>): Schema[] {
  const parts = new Set(schemas);
  for (const part of parts) {
    if (part.target) parts.add(part.target);
    for (const included of part.allOf ?? []) parts.add(included);
  }
  return [...parts];
}

/** A keyword's value in the first part that has it, which is the one nearest to the property. */
export function firstOf<Keyword extends keyof Schema>(
  parts: Schema[],
  keyword: Keyword,
): Schema[Keyword] | undefined {
  return parts.find((part) => part[keyword] !== undefined)?.[keyword];
}

function commonTypes(first: JsonType[], second: JsonType[]): JsonType[] {
  const allows = (types: JsonType[], type: JsonType): boolean =>
    types.includes(type) || (type === 'integer' && types.includes('number'));
  return [...new Set([...first, ...second])].filter((type) => allows(first, type) && allows(second, type));
}

/** The types that every part allows, or undefined if none names a type. */
export function declaredTypes(parts: Schema[]): JsonType[] | undefined {
  const declared = parts.flatMap((part) => (part.type ? [part.type] : []));
  return declared.length > 0 ? declared.reduce(commonTypes) : undefined;
}

const TELLTALE_KEYWORDS: Array<[JsonType, Array<keyof Schema>]> = [
  ['object', ['properties', 'additionalProperties', 'patternProperties', 'required']],
  ['array', ['items', 'prefixItems']],
  ['string', ['pattern', 'minLength', 'maxLength']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

/** The declared types, or else the one that the other keywords suggest. */
export function typesOf(parts: Schema[]): JsonType[] | undefined {
  const implied = TELLTALE_KEYWORDS.find(([, keywords]) =>
    keywords.some((keyword) => firstOf(parts, keyword) !== undefined),
  );
  return declaredTypes(parts) ?? (implied && [implied[0]]);
}

export interface Option {
  value: JsonValue;
  label: string;
  description?: string;
}

export function optionLabel(value: JsonValue): string {
  // Quotes tell the string "1" from the number, and show a string that is blank.
  const readsAsText =
    typeof value === 'string' && value.trim() === value && !/^(-?[\d.]*|true|false|null)$/.test(value);
  return readsAsText ? value : stringifyJson(value);
}

function ownOptions(part: Schema): Option[] | undefined {
  if (part.const !== undefined) return [{ value: part.const, label: optionLabel(part.const) }];
  return part.enum?.map((value, index) => ({ value, label: part.enumNames?.[index] ?? optionLabel(value) }));
}

/** The values that every `const` and `enum` among the parts allows, or undefined if there is neither. */
export function listedOptions(parts: Schema[], more: Option[][] = []): Option[] | undefined {
  const lists = [...parts.map(ownOptions).filter((list) => list !== undefined), ...more];
  if (lists.length === 0) return undefined;
  return lists.reduce((kept, list) =>
    kept.filter((option) => list.some((other) => sameValue(option.value, other.value))),
  );
}

/** The only value that the schemas allow, if there is just one. */
export function fixedValue(schemas: Schema[]): JsonValue | undefined {
  const options = listedOptions(partsOf(schemas));
  return options?.length === 1 ? options[0]?.value : undefined;
}

/** Each declared property, in the order written, with every schema that speaks of it. */
export function declaredProperties(parts: Schema[]): Map<string, Schema[]> {
  const properties = new Map<string, Schema[]>();
  for (const part of parts)
    for (const [name, schema] of part.properties ?? [])
      properties.set(name, [...(properties.get(name) ?? []), schema]);
  return properties;
}
