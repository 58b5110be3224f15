import { excerpt, plural } from '../format';
import { stringifyJson } from '../json/exact';
import { childPointer, pointerKeys } from '../json/pointer';
import type { JsonValue } from '../json/value';
import { type Issue, MAX_ISSUES } from './issues';
import type { Schema } from './schema';
import type { Failure } from './validator';
import type { JsonType } from './values';

type Revalidate = (schema: Schema, pointer: string) => Failure[];

const TYPE_NAMES: Record<JsonType, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  object: 'an object',
  array: 'a list',
  null: 'null',
};

function quote(value: JsonValue | undefined): string {
  return excerpt(stringifyJson(value), 60);
}

/** What a `type`, `const` or `enum` rule would have accepted. */
function accepted({ keyword, schema }: Failure): string[] {
  if (keyword === 'type') return schema.type?.map((type) => TYPE_NAMES[type]) ?? [];
  if (keyword === 'const') return [quote(schema.const)];
  return keyword === 'enum' ? (schema.enum?.map(quote) ?? []) : [];
}

function either(choices: string[]): string {
  const distinct = [...new Set(choices)];
  if (distinct.length > 8) return `${distinct.slice(0, 8).join(', ')} or one of ${distinct.length - 8} more`;
  return distinct.length > 1
    ? `${distinct.slice(0, -1).join(', ')} or ${distinct.at(-1)}`
    : distinct.join('');
}

const MESSAGES: Record<string, (failure: Failure) => string> = {
  required: () => 'Is required.',
  dependentRequired: ({ params }) => `Is required when ${params.property} is given.`,
  additionalProperties: () => 'Is not a property that the schema allows.',
  unevaluatedProperties: () => 'Is not a property that the schema allows.',
  'false schema': () => 'Is not allowed here.',
  not: () => 'Is a value that the schema rules out.',
  minimum: ({ schema }) => `Must be at least ${schema.minimum}.`,
  maximum: ({ schema }) => `Must be at most ${schema.maximum}.`,
  exclusiveMinimum: ({ schema }) => `Must be above ${schema.exclusiveMinimum}.`,
  exclusiveMaximum: ({ schema }) => `Must be below ${schema.exclusiveMaximum}.`,
  multipleOf: ({ schema }) => `Must be a multiple of ${schema.multipleOf}.`,
  minLength: ({ params }) => `Must have at least ${plural(params.limit, 'character')}.`,
  maxLength: ({ params }) => `Must have at most ${plural(params.limit, 'character')}.`,
  pattern: ({ params }) => `Must match the pattern ${excerpt(params.pattern, 120)}`,
  format: ({ params }) => `Must be a valid ${params.format}.`,
  minItems: ({ params }) => `Must have at least ${plural(params.limit, 'item')}.`,
  maxItems: ({ params }) => `Must have at most ${plural(params.limit, 'item')}.`,
  items: ({ params }) => `Must have at most ${plural(params.limit, 'item')}.`,
  unevaluatedItems: ({ params }) => `Must have at most ${plural(params.limit, 'item')}.`,
  uniqueItems: ({ params }) => `Must not repeat an item (${params.j} and ${params.i} are the same).`,
  contains: ({ params: { minContains, maxContains } }) =>
    `Must have ${maxContains === undefined ? 'at least' : `${minContains} to`} ${plural(maxContains ?? minContains, 'item')} of the kind that the schema asks for.`,
  minProperties: ({ params }) => `Must have at least ${plural(params.limit, 'property', 'properties')}.`,
  maxProperties: ({ params }) => `Must have at most ${plural(params.limit, 'property', 'properties')}.`,
  oneOf: () => 'Fits more than one of the choices, and must fit exactly one.',
};

function toIssue(failure: Failure): Issue {
  const { params, propertyName } = failure;
  const key =
    propertyName ?? params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  const message = MESSAGES[failure.keyword]?.(failure) ?? `Must be ${either(accepted(failure))}.`;
  return {
    pointer: key === undefined ? failure.pointer : childPointer(failure.pointer, key),
    message: propertyName === undefined ? message : `Its name: ${message}`,
  };
}

function depthBelow(pointer: string, failure: Failure): number {
  return pointerKeys(failure.pointer.slice(pointer.length)).length;
}

/** How far a branch is from what the user meant: a wrong tag counts most, then missing and stray keys. */
function distance(pointer: string, failures: Failure[]): number {
  let total = 0;
  for (const failure of failures) {
    const depth = depthBelow(pointer, failure);
    if (depth === 1 && accepted(failure).length === 1 && failure.keyword !== 'type') total += 1000;
    else if (depth === 0 && ['required', 'additionalProperties'].includes(failure.keyword)) total += 1;
  }
  return total;
}

/** A union fails with the faults of all its branches. Only those of the branch that was meant are useful. */
function explainUnion(pointer: string, branches: Failure[][], revalidate: Revalidate): Issue[] {
  const isWrongKind = (failure: Failure): boolean =>
    failure.pointer === pointer && accepted(failure).length > 0;
  const candidates = branches.filter((failures) => !failures.some(isWrongKind));
  if (candidates.length === 0) {
    const kinds = branches.flatMap((failures) => failures.filter(isWrongKind).slice(-1).flatMap(accepted));
    return [{ pointer, message: `Must be ${either(kinds)}.` }];
  }
  const distances = candidates.map((failures) => distance(pointer, failures));
  const least = Math.min(...distances);
  const nearest = candidates.filter((_failures, index) => distances[index] === least);
  const [first = []] = nearest;
  if (nearest.length === 1) return explain(first, revalidate);

  const wrongTags = nearest
    .flat()
    .filter((failure) => depthBelow(pointer, failure) === 1 && failure.keyword === 'const');
  if (
    wrongTags[0] &&
    wrongTags.length === nearest.length &&
    new Set(wrongTags.map((tag) => tag.pointer)).size === 1
  )
    return [{ pointer: wrongTags[0].pointer, message: `Must be ${either(wrongTags.flatMap(accepted))}.` }];

  const missing = nearest.map((failures) =>
    failures
      .filter((failure) => failure.pointer === pointer && failure.keyword === 'required')
      .map((failure) => failure.params.missingProperty)
      .join(' and '),
  );
  if (new Set(missing).size > 1 && !missing.includes(''))
    return [{ pointer, message: `Needs ${either(missing)}.` }];
  return explain(first, revalidate);
}

/** Turns broken rules into one plain sentence each, at the field that needs the change. */
export function explain(failures: Failure[], revalidate: Revalidate): Issue[] {
  const groups: Issue[][] = [];
  // A rule's own failure comes after those of its subschemas, so the list is read from the end.
  for (let index = failures.length - 1; index >= 0; index--) {
    const failure = failures[index] as Failure;
    const { keyword, schema, pointer, params } = failure;
    if (keyword === 'if' || keyword === 'propertyNames') continue;
    if ((keyword === 'anyOf' || keyword === 'oneOf') && failure.propertyName === undefined) {
      const tried = schema[keyword]?.slice(0, params.passingSchemas?.[1]) ?? [];
      const branches = tried.map((branch) => revalidate(branch, pointer));
      index -= branches.flat().length;
      groups.push(params.passingSchemas ? [toIssue(failure)] : explainUnion(pointer, branches, revalidate));
    } else if (keyword === 'contains') {
      while (failures[index - 1]?.pointer.startsWith(`${pointer}/`)) index--;
      groups.push([toIssue(failure)]);
    } else if (keyword !== 'anyOf' && keyword !== 'oneOf') groups.push([toIssue(failure)]);
  }
  const issues = groups.reverse().flat();
  const distinct = new Map(issues.map((issue) => [`${issue.pointer}\n${issue.message}`, issue]));
  return [...distinct.values()].slice(0, MAX_ISSUES);
}
