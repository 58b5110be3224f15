import { formatCount, plural } from '../../format';
import type { JsonObject, JsonValue } from '../../json/value';

export type TranscriptHost = 'claude-code' | 'codex';

/** What a transcript tells of one MCP call. A `result` or `failure` follows the `call` with its id. */
export type CallStep = { id: string; at: number } & (
  | { kind: 'call'; server: string; tool: string; arguments: JsonValue }
  | { kind: 'result'; result: JsonValue; remark?: string }
  | { kind: 'failure'; message: string; isRefusal: boolean }
);

export interface Usage {
  responses: number;
  /** All that the model read, cached or not. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  largestPrompt: number;
}

export interface SessionFacts {
  host: TranscriptHost;
  sessionId?: string;
  cwd?: string;
  hostVersion?: string;
  model?: string;
}

/** Turns one host's records, in order, into calls. It keeps only a bounded memory of earlier ones. */
export interface TranscriptReader {
  readonly facts: SessionFacts;
  readonly usage: Usage;
  read(record: JsonObject, at: number): CallStep[];
  finish(): CallStep[];
}

export function noUsage(): Usage {
  return { responses: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, largestPrompt: 0 };
}

export function describeUsage(usage: Usage): string {
  const input = `${formatCount(usage.inputTokens)} input tokens (${formatCount(usage.cachedTokens)} cached)`;
  const output = `${formatCount(usage.outputTokens)} output tokens`;
  return `${plural(usage.responses, 'response')}, ${input}, ${output}, largest prompt ${formatCount(usage.largestPrompt)}`;
}

export type ResponseUsage = Pick<Usage, 'inputTokens' | 'cachedTokens' | 'outputTokens'>;

/** Adds a response to the totals, in place of an earlier figure for the same response. */
export function addUsage(total: Usage, response: ResponseUsage, replaced?: ResponseUsage): void {
  if (!replaced) total.responses++;
  for (const key of ['inputTokens', 'cachedTokens', 'outputTokens'] as const)
    total[key] += response[key] - (replaced?.[key] ?? 0);
  total.largestPrompt = Math.max(total.largestPrompt, response.inputTokens);
}

const REMEMBERED_IDS = 10_000;

/** A map that forgets its oldest entries, since records refer only to recent ones. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    if (this.size >= 2 * REMEMBERED_IDS)
      for (const old of [...this.keys()].slice(0, REMEMBERED_IDS)) this.delete(old);
    return super.set(key, value);
  }
}
