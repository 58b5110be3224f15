import { type JsonValue, valueAt } from '../json/value';
import type { Field } from './field';
import { declaredProperties } from './parts';
import type { Schema } from './schema';

export interface Property {
  name: string;
  schemas: Schema[];
  required: boolean;
}

/** The schemas for a key that no part declares, or undefined if no such key is allowed. */
export function extraSchemas({ parts }: Field): Schema[] | undefined {
  const schemas: Schema[] = [];
  for (const part of parts) {
    const other = part.additionalProperties ?? part.unevaluatedProperties;
    // The page never runs a server's pattern, so each pattern's schema is offered as a branch.
    const branches = [...(part.patternProperties?.values() ?? []), ...(other && !other.never ? [other] : [])];
    if (branches.length > 1) schemas.push({ anyOf: branches });
    else if (branches[0]) schemas.push(branches[0]);
    else if (other) return undefined;
  }
  return schemas;
}

/** An object's named fields. A key that is required but never described gets one too. */
export function propertiesOf(field: Field, value: JsonValue | undefined): Property[] {
  const required = new Set(field.parts.flatMap((part) => part.required ?? []));
  for (const part of field.parts)
    for (const [trigger, names] of part.dependentRequired ?? [])
      if (valueAt(value, trigger) !== undefined) for (const name of names) required.add(name);

  const declared = declaredProperties(field.parts);
  for (const name of required) if (!declared.has(name)) declared.set(name, extraSchemas(field) ?? []);
  return [...declared].map(([name, schemas]) => ({ name, schemas, required: required.has(name) }));
}

/** How many of a list's first items have a schema of their own. */
export function tupleLength({ parts }: Field): number {
  return Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
}

export function itemSchemas({ parts }: Field, index: number): Schema[] {
  const schemas = parts.flatMap((part) => part.prefixItems?.[index] ?? part.items ?? []);
  return schemas.length > 0 ? schemas : parts.flatMap((part) => part.unevaluatedItems ?? []);
}

export function allowsItem(field: Field, index: number): boolean {
  const isPastMaximum = field.parts.some((part) => part.maxItems !== undefined && index >= part.maxItems);
  return !isPastMaximum && !itemSchemas(field, index).some((schema) => schema.never);
}
