import { createParser } from 'eventsource-parser';
import type { HttpResponse } from './http-client';
import { networkFailure } from './http-errors';
import { MAX_MESSAGE_BYTES, messageTooLarge, type WireContext } from './wire';

/** Where to pick a stream up again. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs: number;
}

export function isEventStream({ status, headers }: HttpResponse): boolean {
  return status === 200 && /^text\/event-stream/i.test(headers['content-type'] ?? '');
}

interface StreamOptions {
  position?: StreamPosition;
  onEndpoint?: (url: string) => void;
  /** Asked after each chunk. */
  isDone?: () => boolean;
}

/** Records and hands on the messages of a server-sent event stream, until it ends. */
export async function readEventStream(
  response: HttpResponse,
  { trace, listener }: WireContext,
  { position, onEndpoint, isDone }: StreamOptions,
): Promise<void> {
  const detail = { exchange: response.exchange };
  let unfinishedLength = 0;
  const parser = createParser({
    onRetry: (retryMs) => Object.assign(position ?? {}, { retryMs }),
    onEvent: ({ event = 'message', id, data }) => {
      unfinishedLength = 0;
      if (position && id) position.lastEventId = id;
      if (data === '') return;
      if (event === 'message') {
        trace.record({ kind: 'message', direction: 'to-client', raw: data, detail });
        return listener.frame(data);
      }
      trace.record({
        kind: 'http-body',
        direction: 'to-client',
        raw: `event: ${event}\ndata: ${data}`,
        detail,
      });
      if (event === 'endpoint') onEndpoint?.(data);
    },
  });
  const decoder = new TextDecoder();
  try {
    for await (const chunk of response.body) {
      unfinishedLength += chunk.length;
      if (unfinishedLength > MAX_MESSAGE_BYTES) throw messageTooLarge();
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (isDone?.()) return;
      await listener.room?.();
    }
  } catch (error) {
    throw networkFailure(response.url, error);
  }
}
