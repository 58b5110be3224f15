import type { CallRow } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { countResult, countText } from '../../cost/count';
import type { ResultSize } from '../../cost/hosts/result-limits';
import { resultContent } from '../../cost/result-content';
import { asString, valueAt } from '../../json/value';
import { readAnswer } from '../stored-call';

/** The answers that a host puts in front of its model. */
const READ_BY_A_MODEL = new Set(['tools/call', 'tools/list', 'resources/read', 'prompts/get']);
const WORTH_KEEPING_BYTES = 20_000;
const MAX_KEPT = 10_000;

const kept = new Map<string, ResultSize>();

function measure(store: Store, traceId: string, call: CallRow): ResultSize {
  const { result, error } = readAnswer(store, traceId, call) ?? {};
  const message = asString(valueAt(error, 'message'));
  const { texts, imageTokens } = resultContent(result);
  const text = message ?? texts.join('\n');
  return {
    tokens: message === undefined ? countResult(result) : countText(message),
    chars: text.length,
    bytes: Buffer.byteLength(text),
    isError: call.status !== 'ok',
    hasImage: imageTokens > 0,
  };
}

/** How much of a model's context a call's answer takes. It blocks while it counts. */
export function resultSizeOf(store: Store, traceId: string, call: CallRow): ResultSize | undefined {
  if (call.responseSeq === null || !READ_BY_A_MODEL.has(call.method)) return undefined;
  if ((call.responseBytes ?? 0) < WORTH_KEEPING_BYTES) return measure(store, traceId, call);
  const key = `${traceId}:${call.responseSeq}:${call.endedAt}`;
  const size = kept.get(key) ?? measure(store, traceId, call);
  if (kept.size >= MAX_KEPT) kept.clear();
  kept.set(key, size);
  return size;
}
