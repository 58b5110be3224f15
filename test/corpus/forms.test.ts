import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { SchemaForm } from '@/components/forms/schema-form';
import { checkArguments, exampleArguments } from '@/lib/forms/check';
import { extraSchemas, itemSchemas, propertiesOf } from '@/lib/forms/children';
import { initialValue } from '@/lib/forms/edits';
import { resolveField, rootSchemas } from '@/lib/forms/field';
import { readSchema } from '@/lib/forms/read-schema';
import type { Schema } from '@/lib/forms/schema';
import { childPointer } from '@/lib/json/pointer';
import { repositoryRoot } from '../support/cli';

const folder = join(repositoryRoot, '../shared/listings');
const tools = readdirSync(folder).flatMap(
  (file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).tools,
);

/** Every field that can be reached, through every branch, list and map. */
function* reachableFields(schemas: Schema[], path: string, seen: Schema[] = [], chosen: number[] = []) {
  const field = resolveField(schemas, undefined, chosen);
  const picker = field.pickers[chosen.length];
  if (picker) {
    for (const index of picker.labels.keys()) yield* reachableFields(schemas, path, seen, [...chosen, index]);
    return;
  }
  yield { path, field };
  if (schemas.some((schema) => seen.includes(schema))) return;
  const above = [...seen, ...schemas];
  if (field.control === 'list') yield* reachableFields(itemSchemas(field, 0), `${path}[]`, above);
  if (field.control !== 'object') return;
  for (const property of propertiesOf(field, undefined))
    yield* reachableFields(property.schemas, `${path}.${property.name}`, above);
  if (extraSchemas(field)?.length) yield* reachableFields(extraSchemas(field)!, `${path}.*`, above);
}

test('the listings hold 409 tools', () => {
  expect(tools).toHaveLength(409);
});

test('every tool renders, with a field for each property', () => {
  for (const { name, inputSchema } of tools) {
    const page = renderToStaticMarkup(
      createElement(SchemaForm, { schema: inputSchema, value: {}, onChange() {} }),
    );
    for (const property of Object.keys(inputSchema.properties ?? {}))
      expect(page, name).toContain(`data-pointer="${childPointer('', property)}"`);
  }
});

test('only a value with no structure falls back to JSON', () => {
  const hasStructure = (part: Schema) =>
    part.properties?.size ||
    part.items ||
    part.enum ||
    (part.type?.some((type) => !/object|array|null/.test(type)) && part.type.length === 1);
  const fields = tools.flatMap(({ name, inputSchema }) => [
    ...reachableFields(rootSchemas(readSchema(inputSchema).root), name),
  ]);
  const asJson = fields.filter(({ field }) => field.control === 'json');
  expect(fields.length).toBeGreaterThan(3000);
  expect(asJson.filter(({ field }) => field.parts.some(hasStructure)).map(({ path }) => path)).toEqual([]);
});

test('an untouched form sends no optional value', () => {
  for (const { name, inputSchema } of tools)
    expect(inputSchema.required ?? [], name).toEqual(
      expect.arrayContaining(Object.keys(initialValue(readSchema(inputSchema).root))),
    );
});

test('every example is valid', async () => {
  for (const { name, inputSchema } of tools)
    expect(await checkArguments(inputSchema, await exampleArguments(inputSchema)), name).toEqual({
      issues: [],
    });
});
