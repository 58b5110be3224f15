import { createParser } from 'eventsource-parser';
import { stringifyJson, tryParseJson } from '../../json/exact';
import { asNumber, asObject, asString, type JsonObject, type JsonValue } from '../../json/value';
import { messagesIn } from '../../protocol/messages';
import type { NewEvent } from '../events';
import type { Directions } from './directions';

// The official Inspector folds a response into its request's entry, with the time between them.

/** Adds an event, and returns its `seq`. */
type Emit = (event: NewEvent) => number;

/** Emits what an entry's sender said, and returns the step that emits the answer, if it has one. */
export type Unfold = (emit: Emit) => (() => void) | undefined;

export function unfoldProtocolEntry(entry: JsonObject, message: JsonObject, directions: Directions): Unfold {
  return (emit) => {
    const guess = directions.of(message);
    const isFromClient = entry.origin === undefined ? guess === 'to-server' : entry.origin === 'client';
    emit({
      kind: 'message',
      direction: isFromClient ? 'to-server' : 'to-client',
      raw: stringifyJson(message),
    });
    if (!entry.response) return undefined;
    const raw = stringifyJson(entry.response);
    return () => emit({ kind: 'message', direction: isFromClient ? 'to-client' : 'to-server', raw });
  };
}

function headersOf(headers: JsonValue | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.entries(asObject(headers) ?? {}).map(([name, value]) => [name, String(value)]),
  );
}

function isMessage(text: string | undefined): boolean {
  return messagesIn(tryParseJson(text ?? '')).length > 0;
}

function framesIn(body: string, contentType = ''): string[] {
  const frames: string[] = [];
  if (/event-stream/.test(contentType)) createParser({ onEvent: ({ data }) => frames.push(data) }).feed(body);
  else frames.push(body);
  return frames.filter((frame) => frame !== '');
}

export function unfoldNetworkEntry(entry: JsonObject): Unfold {
  return (emit) => {
    const body = asString(entry.requestBody);
    const message = isMessage(body)
      ? emit({ kind: 'message', direction: 'to-server', raw: body })
      : undefined;
    const exchange = emit({
      kind: 'http-request',
      direction: 'to-server',
      raw: message === undefined ? body : undefined,
      detail: {
        method: asString(entry.method),
        url: asString(entry.url),
        headers: headersOf(entry.requestHeaders),
        message,
      },
    });
    return () => {
      const [status, error] = [asNumber(entry.responseStatus), asString(entry.error)];
      const headers = headersOf(entry.responseHeaders);
      if (status !== undefined)
        emit({ kind: 'http-response', direction: 'to-client', detail: { exchange, status, headers } });
      for (const raw of framesIn(asString(entry.responseBody) ?? '', headers['content-type']))
        emit({
          kind: isMessage(raw) ? 'message' : 'http-body',
          direction: 'to-client',
          raw,
          detail: { exchange },
        });
      if (error) emit({ kind: 'note', raw: error, detail: { level: 'error', message, outcome: 'failed' } });
    };
  };
}
