import { type CallRow, getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { isMasked } from '@/prisma-free-db/events';
import type { Outcome } from '../connections/outcome';
import { asArray, asString, type JsonValue, valueAt } from '../json/value';
import type { LiveTrace } from '../traces/live-trace';
import { readAnswer } from '../traces/stored-call';
import { Answer, type Outline } from './answer';
import { Windows } from './windows';

const MAX_INLINE_BYTES = 256 * 1024;
/** A longer text is left to the reading thread, since this one carries traffic. */
const MAX_OUTLINED_LENGTH = 16_000_000;

/** A call as the page gets it. */
export interface StoredCall {
  call: CallRow;
  /** Absent while there is none, and when it is too large to travel whole. */
  answer?: { result?: JsonValue; error?: JsonValue };
  /** Of a large answer that has just come. */
  outline?: Outline;
}

export function storedCall(store: Store, traceId: string, call: CallRow): StoredCall {
  const isSmall = (call.responseBytes ?? 0) <= MAX_INLINE_BYTES;
  return { call, answer: isSmall ? readAnswer(store, traceId, call) : undefined };
}

/** For the usual large result, which is one long text. */
function layOut(ending: Outcome | undefined): Windows | undefined {
  if (ending?.status !== 'ok') return undefined;
  const content = asArray(valueAt(ending.result, 'content')) ?? [];
  const { length } = asString(valueAt(content[0], 'text')) ?? '';
  if (content.length !== 1 || length <= MAX_INLINE_BYTES || length > MAX_OUTLINED_LENGTH) return undefined;
  const windows = new Windows(new Answer({ result: ending.result }));
  windows.outline(length);
  return windows;
}

/** Waits until what a call has sent and got is stored. A large result is laid out while the writer works. */
export async function onceStored(
  store: Store,
  trace: LiveTrace,
  seq: number,
  ending: Outcome | undefined,
): Promise<StoredCall | undefined> {
  const [, windows] = await Promise.all([trace.flush(), layOut(ending)]);
  const call = getCall(store, trace.id, seq);
  if (!call) return undefined;
  // The page shows what is stored, and that differs from the live result where a credential was masked.
  const isAsStored = windows && call.responseSeq !== null && !isMasked(store, trace.id, call.responseSeq);
  return isAsStored
    ? { call, outline: windows.outline(call.responseBytes ?? 0) }
    : storedCall(store, trace.id, call);
}
