import { type CallRow, getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { getPayload } from '@/prisma-free-db/events';
import { LoupeError } from '../errors';
import { tryParseJson } from '../json/exact';
import { type JsonObject, type JsonValue, valueAt } from '../json/value';
import { idKey, messagesIn, roleOf } from '../protocol/messages';
import { textOf } from './events';

export function requireCall(store: Store, traceId: string, seq: number): CallRow {
  const call = getCall(store, traceId, seq);
  if (!call)
    throw new LoupeError(
      'not-found',
      `Trace ${traceId} has no call at event ${seq}.`,
      'The trace may have been deleted.',
    );
  return call;
}

function messagesAt(store: Store, traceId: string, seq: number): JsonObject[] {
  return messagesIn(tryParseJson(textOf(getPayload(store, traceId, seq) ?? {})));
}

/** The call's first request, as a whole JSON-RPC message. */
export function readRequest(store: Store, traceId: string, call: CallRow): JsonObject | undefined {
  return messagesAt(store, traceId, call.seq).findLast((message) => roleOf(message) === 'request');
}

/** The call's final result or error, taken out of its batch or its task's last poll. */
export function readAnswer(
  store: Store,
  traceId: string,
  call: CallRow,
): { result?: JsonValue; error?: JsonValue } | undefined {
  if (call.responseSeq === null) return undefined;
  const messages = messagesAt(store, traceId, call.responseSeq);
  const id = messages.length > 1 ? idKey(readRequest(store, traceId, call)?.id) : undefined;
  const response = messages.find(
    (message) => id === undefined || (idKey(message.id) === id && !message.method),
  );
  const isTaskSnapshot = call.taskId !== null && valueAt(response, 'result', 'taskId') === call.taskId;
  const answer = isTaskSnapshot ? response?.result : response;
  return { result: valueAt(answer, 'result'), error: valueAt(answer, 'error') ?? undefined };
}
