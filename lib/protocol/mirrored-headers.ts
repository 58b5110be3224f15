import { asObject, asString, isJsonObject, type JsonValue, valueAt } from '../json/value';
import { META } from './revisions';

// Modern HTTP repeats parts of a request in headers, so that gateways can route without reading the body.

const NAME_PARAMS: Record<string, string> = {
  'tools/call': 'name',
  'prompts/get': 'name',
  'resources/read': 'uri',
  'tasks/get': 'taskId',
  'tasks/update': 'taskId',
  'tasks/cancel': 'taskId',
};

const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const DATA_KEYWORDS = new Set(['default', 'const', 'enum', 'examples']);

function encodeHeaderValue(text: string): string {
  const isPlain = /^[\x20-\x7e]*$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain
    ? text
    : `=?base64?${btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''))}?=`;
}

/** The version, method and name headers of a modern request. Nothing for a legacy one. */
export function standardHeaders(message: JsonValue | undefined): Record<string, string> {
  const version = asString(valueAt(message, 'params', '_meta', META.protocolVersion));
  const method = asString(valueAt(message, 'method'));
  if (version === undefined || method === undefined) return {};
  const name = Object.hasOwn(NAME_PARAMS, method)
    ? asString(valueAt(message, 'params', NAME_PARAMS[method] ?? ''))
    : undefined;
  return {
    'MCP-Protocol-Version': version,
    'Mcp-Method': method,
    ...(name !== undefined && { 'Mcp-Name': encodeHeaderValue(name) }),
  };
}

interface Annotation {
  header: JsonValue;
  type: JsonValue | undefined;
  /** Absent when the way to it leads through more than `properties`. */
  path?: string[];
}

function* annotationsIn(
  schema: JsonValue | undefined,
  path: string[] | undefined,
  depth = 0,
): Generator<Annotation> {
  if (depth > 100) return;
  if (Array.isArray(schema)) for (const item of schema) yield* annotationsIn(item, undefined, depth + 1);
  if (!isJsonObject(schema)) return;
  const header = schema['x-mcp-header'];
  if (header !== undefined) yield { header, type: schema.type, path };
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === 'properties')
      for (const [name, property] of Object.entries(asObject(value) ?? {}))
        yield* annotationsIn(property, path && [...path, name], depth + 1);
    else if (!DATA_KEYWORDS.has(keyword)) yield* annotationsIn(value, undefined, depth + 1);
  }
}

/** Why a tool's `x-mcp-header` annotations forbid calling it over modern HTTP. */
export function headerAnnotationProblem(inputSchema: JsonValue | undefined): string | undefined {
  const seen = new Set<string>();
  for (const { header, type, path } of annotationsIn(inputSchema, [])) {
    const label = `x-mcp-header ${JSON.stringify(header)}`;
    if (typeof header !== 'string' || !HTTP_TOKEN.test(header)) return `${label} is not a valid header name.`;
    if (!path?.length) return `${label} is not on a property that is reached through \`properties\` alone.`;
    const types = [type].flat().filter((name) => name !== 'null');
    if (types.length !== 1 || !['string', 'integer', 'boolean'].includes(asString(types[0]) ?? ''))
      return `${label} is not on a string, integer or boolean.`;
    if (seen.has(header.toLowerCase())) return `${label} is used twice.`;
    seen.add(header.toLowerCase());
  }
  return undefined;
}

/** The `Mcp-Param-*` headers for these arguments. */
export function parameterHeaders(
  inputSchema: JsonValue | undefined,
  args: JsonValue | undefined,
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path } of annotationsIn(inputSchema, [])) {
    const value = path && valueAt(args, ...path);
    if (value != null && !isJsonObject(value) && !Array.isArray(value))
      headers[`Mcp-Param-${String(header)}`] = encodeHeaderValue(String(value));
  }
  return headers;
}
