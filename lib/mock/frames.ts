import type { JsonObject, JsonValue } from '../json/value';
import { messagesIn } from '../protocol/messages';
import type { MockServer } from './mock-server';
import type { Peer, Send } from './peer';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

export function refusal(code: number, message: string, id: JsonValue = null): JsonObject {
  return { jsonrpc: '2.0', id, error: { code, message } };
}

/** The response to one parsed frame, which may be a batch, or no JSON-RPC at all. */
export async function answerFrame(
  mock: MockServer,
  frame: JsonValue | undefined,
  peer: Peer,
  send: Send,
  stopping?: AbortController,
): Promise<JsonValue | undefined> {
  const messages = messagesIn(frame);
  const [first] = messages;
  if (frame === undefined) return refusal(PARSE_ERROR, 'The message is not JSON.');
  if (!first) return refusal(INVALID_REQUEST, 'The message is not JSON-RPC.');
  if (!Array.isArray(frame)) return mock.receive(first, peer, send, stopping);
  const responses = await Promise.all(messages.map((message) => mock.receive(message, peer, send)));
  const due = responses.filter((response) => response !== undefined);
  return due.length > 0 ? due : undefined;
}
