import {
  asArray,
  asNumber,
  asObject,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';
import { INVALID_PARAMS } from '../protocol/messages';
import { TASKS_EXTENSION } from '../protocol/revisions';
import type { Answer } from './recording';

// What belongs to the protocol and not to the server, and how the two eras say the same thing.

const LEGACY_RESOURCE_MISSING = -32002;
const PROTOCOL_META =
  /^(progressToken|traceparent|tracestate|baggage)$|^[\w-]+\.(mcp|modelcontextprotocol)[./]/;

export const LEGACY_ONLY_METHODS = new Set([
  'logging/setLevel',
  'resources/subscribe',
  'resources/unsubscribe',
]);

/** The `_meta` that the application set, if any. */
function ownMeta(meta: JsonValue | undefined): JsonObject | undefined {
  const entries = Object.entries(asObject(meta) ?? {}).filter(([key]) => !PROTOCOL_META.test(key));
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

export function bareParams(params: JsonValue | undefined): JsonObject {
  const {
    _meta,
    requestState: _state,
    inputResponses: _responses,
    task: _task,
    ...rest
  } = asObject(params) ?? {};
  const meta = ownMeta(_meta);
  return meta ? { ...rest, _meta: meta } : rest;
}

export function bareResult(result: JsonValue): JsonValue {
  if (!isJsonObject(result)) return result;
  const { _meta, resultType: _type, ...rest } = result;
  const meta = ownMeta(_meta);
  return meta ? { ...rest, _meta: meta } : rest;
}

function mapTools(result: JsonObject, rewrite: (tool: JsonObject) => JsonObject): JsonObject {
  const tools = asArray(result.tools)?.map((tool) => (isJsonObject(tool) ? rewrite(tool) : tool));
  return tools ? { ...result, tools } : result;
}

/** Legacy output is always an object, so the SDK puts any other under `result`. */
function withObjectOutput(tool: JsonObject): JsonObject {
  if (!isJsonObject(tool.outputSchema) || tool.outputSchema.type === 'object') return tool;
  const { $schema } = tool.outputSchema;
  const result = JSON.parse(
    JSON.stringify(tool.outputSchema).replaceAll('"$ref":"#', '"$ref":"#/properties/result'),
  );
  return { ...tool, outputSchema: { $schema, type: 'object', properties: { result }, required: ['result'] } };
}

/** A modern server's answer, as it would give it to a legacy client. */
export function inLegacyTerms(answer: Answer): Answer {
  if (!isJsonObject(answer.result)) return answer;
  const { ttlMs: _ttl, cacheScope: _scope, ...result } = answer.result;
  if (result.structuredContent !== undefined && !isJsonObject(result.structuredContent))
    result.structuredContent = { result: result.structuredContent };
  return { result: mapTools(result, withObjectOutput) };
}

/** A legacy server's answer, without what the modern era dropped. */
export function inModernTerms(answer: Answer): Answer {
  if (asNumber(valueAt(answer.error, 'code')) === LEGACY_RESOURCE_MISSING)
    return { error: { ...asObject(answer.error), code: INVALID_PARAMS } };
  if (!isJsonObject(answer.result)) return answer;
  return { result: mapTools(answer.result, ({ execution: _execution, ...tool }) => tool) };
}

/** Capabilities of either era and either side, in the terms of one. Each era has its own kind of task. */
export function capabilitiesFor(
  isModernPeer: boolean,
  capabilities: JsonObject,
  hasTasks: boolean,
): JsonObject {
  const { tasks: _tasks, extensions, ...rest } = capabilities;
  const { [TASKS_EXTENSION]: _extension, ...others } = asObject(extensions) ?? {};
  const kept = isModernPeer && hasTasks ? { ...others, [TASKS_EXTENSION]: {} } : others;
  return Object.keys(kept).length === 0 ? rest : { ...rest, extensions: kept };
}
