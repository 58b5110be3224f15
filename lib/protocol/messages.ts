import {
  asArray,
  asNumber,
  asObject,
  asString,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';

export type Role = 'request' | 'notification' | 'result' | 'error' | 'invalid';

export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;

export function roleOf(message: JsonValue | undefined): Role {
  if (!isJsonObject(message)) return 'invalid';
  if (typeof message.method === 'string') return message.id == null ? 'notification' : 'request';
  if (message.jsonrpc === undefined && message.id === undefined) return 'invalid';
  if (message.error != null) return 'error';
  return message.result === undefined ? 'invalid' : 'result';
}

/** The messages in one parsed frame: several for a batch, and none for anything that is not JSON-RPC. */
export function messagesIn(frame: JsonValue | undefined): JsonObject[] {
  return (Array.isArray(frame) ? frame : [frame]).filter(
    (item): item is JsonObject => roleOf(item) !== 'invalid',
  );
}

/** A map key for a request id or progress token, in which `1` and `"1"` differ. */
export function idKey(id: JsonValue | undefined): string {
  if (isJsonObject(id) || Array.isArray(id)) return 'not an id';
  return typeof id === 'string' ? `"${id}` : String(id);
}

/** The tool, prompt or resource that a request is about. */
export function subjectOf(params: JsonValue | undefined): string | undefined {
  return asString(valueAt(params, 'name')) ?? asString(valueAt(params, 'uri'));
}

export function describeRpcError(error: JsonValue | undefined): string {
  const code = asNumber(valueAt(error, 'code'));
  const message = asString(valueAt(error, 'message')) ?? asString(error) ?? 'no message';
  return code === undefined ? message : `${message} (${code})`;
}

/** The text blocks of a tool's result, joined. */
export function textOfResult(result: JsonValue | undefined): string {
  const blocks = asArray(valueAt(result, 'content')) ?? [];
  return blocks.flatMap((block) => asString(valueAt(block, 'text')) ?? []).join('\n');
}

/** The task that a result hands back in place of an answer, in either generation's shape. */
export function taskHandleIn(result: JsonValue | undefined): JsonObject | undefined {
  const task =
    valueAt(result, 'resultType') === 'task' ? asObject(result) : asObject(valueAt(result, 'task'));
  return typeof task?.taskId === 'string' ? task : undefined;
}
