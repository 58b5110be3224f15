import { tryParseJson } from '../../json/exact';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../../json/value';
import type { RecoverName } from './names';
import {
  addUsage,
  type CallStep,
  noUsage,
  Recent,
  type ResponseUsage,
  type SessionFacts,
  type TranscriptReader,
  type Usage,
} from './reader';

const REFUSED =
  /^(user (rejected|cancelled|denied) MCP tool call|MCP tool call (blocked|requires approval))/i;
const WALL_TIME = /^Wall time: [\d.]+ seconds\nOutput:\n?/;
const MAX_HELD_CALLS = 200;
const FROM_MODEL_SIDE =
  "Codex kept only the model's side of this call, so the result is as the model saw it.";

function responseUsage(usage: unknown): ResponseUsage {
  const tokens = (key: string): number => asNumber(valueAt(usage, key)) ?? 0;
  return {
    inputTokens: tokens('input_tokens'),
    cachedTokens: tokens('cached_input_tokens'),
    outputTokens: tokens('output_tokens'),
  };
}

function milliseconds(duration: unknown): number {
  return (
    (asNumber(valueAt(duration, 'secs')) ?? 0) * 1000 + (asNumber(valueAt(duration, 'nanos')) ?? 0) / 1e6
  );
}

interface CallEvent {
  id: string;
  invocation: JsonObject;
  startedAt: number;
  endedAt: number;
  result: JsonValue | undefined;
  error: JsonValue | undefined;
}

/** The two dialects of a finished call, in one shape. */
function callEvent(payload: JsonObject, at: number): CallEvent | undefined {
  if (payload.type === 'mcp_tool_call_end')
    return {
      id: String(payload.call_id),
      invocation: asObject(payload.invocation) ?? {},
      startedAt: at - milliseconds(payload.duration),
      endedAt: at,
      result: valueAt(payload.result, 'Ok'),
      error: valueAt(payload.result, 'Err'),
    };
  const item = asObject(payload.item);
  if (payload.type !== 'item_completed' || item?.type !== 'McpToolCall') return undefined;
  const endedAt = asNumber(payload.completed_at_ms) || at;
  const startedAt = item.duration
    ? endedAt - milliseconds(item.duration)
    : asNumber(payload.started_at_ms) || endedAt;
  return {
    id: String(item.id),
    invocation: item,
    startedAt,
    endedAt,
    result: item.result,
    error: valueAt(item.error, 'message'),
  };
}

function stepsOf({ id, invocation, startedAt, endedAt: at, result, error }: CallEvent): CallStep[] {
  const { server, tool } = invocation;
  const call: CallStep = {
    kind: 'call',
    id,
    at: startedAt,
    server: String(server),
    tool: String(tool),
    arguments: invocation.arguments ?? {},
  };
  if (result != null) return [call, { kind: 'result', id, at, result }];
  const message = asString(error) ?? 'Codex kept no result for this call.';
  return [call, { kind: 'failure', id, at, message, isRefusal: REFUSED.test(message) }];
}

export class CodexReader implements TranscriptReader {
  readonly facts: SessionFacts = { host: 'codex' };
  readonly #fromRecords = noUsage();
  readonly #fromCounts = noUsage();
  readonly #responses = new Recent<ResponseUsage>();
  #lastTotal: unknown;
  readonly #told = new Recent<true>();
  /** The model's side of calls. It is used only if no event tells of the same call. */
  readonly #held = new Map<string, CallStep[]>();

  constructor(private readonly recoverName: RecoverName) {}

  get usage(): Usage {
    return this.#fromRecords.responses > 0 ? this.#fromRecords : this.#fromCounts;
  }

  read({ type, payload: written }: JsonObject, at: number): CallStep[] {
    const payload = asObject(written) ?? {};
    if (type === 'session_meta') {
      // A second one is a parent thread's.
      this.facts.sessionId ??= asString(payload.id);
      this.facts.cwd ??= asString(payload.cwd);
      this.facts.hostVersion ??= asString(payload.cli_version);
    }
    if (type === 'turn_context') this.facts.model = asString(payload.model) ?? this.facts.model;
    if (type === 'token_usage_record') this.#countRecord(payload);
    if (type === 'response_item') this.#holdModelSide(payload, at);
    if (type === 'event_msg') return this.#event(payload, at);
    return this.#held.size > MAX_HELD_CALLS ? this.#release(MAX_HELD_CALLS / 2) : [];
  }

  finish(): CallStep[] {
    return this.#release(this.#held.size);
  }

  #release(count: number): CallStep[] {
    return [...this.#held].slice(0, count).flatMap(([id, steps]) => {
      this.#held.delete(id);
      this.#told.set(id, true);
      return steps;
    });
  }

  #event(payload: JsonObject, at: number): CallStep[] {
    if (payload.type === 'token_count') this.#countEvent(payload.info);
    if (payload.type === 'task_complete') return this.finish();
    const event = callEvent(payload, at);
    if (!event || this.#told.has(event.id)) return [];
    this.#told.set(event.id, true);
    this.#held.delete(event.id);
    return stepsOf(event);
  }

  #holdModelSide(payload: JsonObject, at: number): void {
    const id = String(payload.call_id);
    if (payload.type === 'function_call' && !this.#told.has(id)) {
      const namespace = asString(payload.namespace)?.replace(/(__)?$/, '__') ?? '';
      const name = namespace + String(payload.name);
      const written = asString(payload.arguments) || '{}';
      if (name.startsWith('mcp__'))
        this.#held.set(id, [
          { kind: 'call', id, at, ...this.recoverName(name), arguments: tryParseJson(written) ?? written },
        ]);
    }
    if (payload.type === 'function_call_output') {
      const texts = asArray(payload.output)?.flatMap((part) => asString(valueAt(part, 'text')) ?? []) ?? [
        asString(payload.output) ?? '',
      ];
      const text = texts.join('\n').replace(WALL_TIME, '');
      const result = { content: [{ type: 'text', text }] };
      this.#held
        .get(id)
        ?.push(
          REFUSED.test(text)
            ? { kind: 'failure', id, at, message: text, isRefusal: true }
            : { kind: 'result', id, at, result, remark: FROM_MODEL_SIDE },
        );
    }
  }

  #countRecord(payload: JsonObject): void {
    const id = asString(payload.response_id);
    const response = responseUsage(payload.usage);
    addUsage(this.#fromRecords, response, id === undefined ? undefined : this.#responses.get(id));
    if (id !== undefined) this.#responses.set(id, response);
  }

  /** These events repeat, and their totals can start from a parent thread's, so each change counts its own response. */
  #countEvent(info: JsonValue | undefined): void {
    const total = valueAt(info, 'total_token_usage', 'total_tokens');
    if (total === undefined || total === this.#lastTotal) return;
    this.#lastTotal = total;
    addUsage(this.#fromCounts, responseUsage(valueAt(info, 'last_token_usage')));
  }
}
