import { asArray, asObject, asString, isJsonObject, type JsonObject, type JsonValue } from '../json/value';
import { type Definition, MAX_DEPTH } from './definition';
import { sortedJson } from './render-claude';

function comment(text = ''): string {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.map((line) => line && `// ${line}\n`).join('');
}

function objectType(schema: JsonObject, depth: number): string {
  const properties = Object.entries(asObject(schema.properties) ?? {});
  if (properties.length === 0) return 'object';
  const required = new Set(asArray(schema.required));
  const lines = properties.map(([name, property]) => {
    const { description, default: fallback } = asObject(property) ?? {};
    const note = fallback === undefined ? '' : ` // default: ${sortedJson(fallback)}`;
    const field = `${name}${required.has(name) ? '' : '?'}: ${typeOf(property, depth + 1)},`;
    return `${comment(asString(description))}${field}${note}\n`;
  });
  const body = lines.join('');
  // Members without comments share one line.
  return body.includes('//') ? `{\n${body}}` : `{${body.slice(0, -2).replaceAll(',\n', ', ')}}`;
}

function namedType(type: JsonValue | undefined, schema: JsonObject, depth: number): string {
  if (type === 'array') return `${typeOf(schema.items, depth + 1)}[]`;
  if (type === 'object' || (type === undefined && schema.properties)) return objectType(schema, depth);
  return type === 'integer' ? 'number' : (asString(type) ?? 'any');
}

function typeOf(schema: JsonValue | undefined, depth: number): string {
  if (!isJsonObject(schema) || depth > MAX_DEPTH) return 'any';
  const reference = asString(schema.$ref);
  if (reference) return reference.slice(reference.lastIndexOf('/') + 1);
  const values = schema.const === undefined ? asArray(schema.enum) : [schema.const];
  if (values) return values.map((value) => sortedJson(value)).join(' | ');

  const branches = asArray(schema.anyOf) ?? asArray(schema.oneOf) ?? asArray(schema.allOf);
  const union = branches?.map((branch) => typeOf(branch, depth + 1)).join(' | ');
  if (union && !schema.properties) return union;
  const types = new Set(asArray(schema.type) ?? [schema.type]);
  const own = [...types].map((type) => namedType(type, schema, depth)).join(' | ');
  return union ? `${own} & (${union})` : own;
}

/** OpenAI's models see a function as a TypeScript type. Each shared definition is taken to stand once. */
export function renderForOpenAi({ name, description, schema }: Definition): string {
  const root = asObject(schema) ?? {};
  const shared = Object.entries({ ...asObject(root.definitions), ...asObject(root.$defs) }).map(
    ([alias, body]) =>
      `${comment(asString(asObject(body)?.description))}type ${alias} = ${typeOf(body, 1)};\n`,
  );
  const type = typeOf(root, 0);
  const parameters =
    type === 'object' || type === 'any' ? '' : `_: ${comment(asString(root.description))}${type}`;
  return `${shared.join('')}${comment(description)}type ${name} = (${parameters}) => any;\n\n`;
}
