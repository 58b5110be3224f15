import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';

export type Dialect = 'draft-07' | '2020-12';

const NOT_IN_DRAFT_07 = [
  'prefixItems',
  'unevaluatedItems',
  'unevaluatedProperties',
  'dependentRequired',
  'dependentSchemas',
  'minContains',
  'maxContains',
];

/** The dialect whose rules read this schema. Drafts 4 and 6 fit in draft-07, and 2019-09 in 2020-12. */
export function dialectOf(schema: JsonValue): { dialect: Dialect; problem?: string } {
  const declared = asString(valueAt(schema, '$schema'));
  if (declared === undefined || /json-schema\.org\/(draft\/(2019-09|2020-12)\/)?schema/.test(declared))
    return { dialect: '2020-12' };
  if (/json-schema\.org\/draft-0[467]\/schema/.test(declared)) return { dialect: 'draft-07' };
  return {
    dialect: '2020-12',
    problem: `The dialect ${declared} is not supported, so it is read as 2020-12.`,
  };
}

/** One schema object with its older spellings, and OpenAPI's, rewritten as 2020-12. */
export function upgrade(written: JsonObject, dialect: Dialect): JsonObject {
  const schema = { ...written };
  if (dialect === 'draft-07') for (const keyword of NOT_IN_DRAFT_07) delete schema[keyword];

  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items.length > 0 ? schema.items : undefined;
    schema.items = schema.additionalItems;
  }
  const dependencies = Object.entries(asObject(schema.dependencies) ?? {});
  if (dependencies.length > 0) {
    schema.dependentRequired ??= Object.fromEntries(dependencies.filter(([, rule]) => Array.isArray(rule)));
    schema.dependentSchemas ??= Object.fromEntries(dependencies.filter(([, rule]) => !Array.isArray(rule)));
  }
  if (typeof schema.exclusiveMinimum === 'boolean')
    schema.exclusiveMinimum = schema.exclusiveMinimum ? schema.minimum : undefined;
  if (typeof schema.exclusiveMaximum === 'boolean')
    schema.exclusiveMaximum = schema.exclusiveMaximum ? schema.maximum : undefined;
  if (schema.nullable === true && schema.type !== undefined) schema.type = [schema.type, 'null'].flat();
  if (schema.example !== undefined) schema.examples ??= [schema.example];
  schema.$ref ??= schema.$dynamicRef ?? schema.$recursiveRef;
  return schema;
}
