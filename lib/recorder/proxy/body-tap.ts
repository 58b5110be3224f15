import { PassThrough, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { messageOf } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { messagesIn } from '../../protocol/messages';
import { type EventSink, textOf } from '../../traces/events';
import { isEventStream, readEventStream } from '../../wire/event-stream';
import { type HttpResponse, readBody } from '../../wire/http-client';
import { payloadOf } from '../../wire/lines';

function decoderFor(encoding = 'identity'): Transform {
  if (/^(x-)?gzip$|^deflate$/i.test(encoding)) return createUnzip();
  if (/^br$/i.test(encoding)) return createBrotliDecompress();
  const plain = new PassThrough();
  if (/^identity$/i.test(encoding)) return plain;
  return plain.destroy(new Error(`its encoding, ${encoding}, cannot be read`));
}

/** Records a copy of a response's body, decompressed. Whatever goes wrong with the copy, the body is not affected. */
export class BodyTap {
  /** The last message that the body held. */
  lastFrame = '';
  readonly #copy: Transform;
  readonly #recorded: Promise<void>;

  constructor(
    response: HttpResponse,
    private readonly trace: EventSink,
  ) {
    this.#copy = decoderFor(response.headers['content-encoding']);
    this.#recorded = this.#record({ ...response, body: this.#copy }).catch((error) => {
      const raw = `Gap: the rest of this response went unrecorded: ${messageOf(this.#copy.errored ?? error)}.`;
      trace.record({
        kind: 'note',
        raw,
        detail: { level: 'warning', exchange: response.exchange, dropped: 1 },
      });
    });
  }

  /** Passes the chunks through. */
  async *observe(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if (this.#copy.writable) this.#copy.write(chunk);
      yield chunk;
    }
    void this.end();
  }

  /** Resolves when all that was seen is recorded. */
  end(): Promise<void> {
    if (this.#copy.writable) this.#copy.end();
    return this.#recorded;
  }

  async #record(copy: HttpResponse): Promise<void> {
    const listener = { frame: (text: string) => void (this.lastFrame = text), dropped: () => {} };
    if (isEventStream(copy)) return readEventStream(copy, { trace: this.trace, listener }, {});
    const body = await readBody(copy);
    if (body.length === 0) return;
    const payload = payloadOf(body);
    // A successful JSON body is left for the writer's thread to parse.
    const isMessage =
      (copy.status === 200 && /^application\/json/i.test(copy.headers['content-type'] ?? '')) ||
      messagesIn(tryParseJson(textOf(payload))).length > 0;
    if (isMessage) this.lastFrame = textOf(payload);
    const detail = { exchange: copy.exchange };
    this.trace.record({
      kind: isMessage ? 'message' : 'http-body',
      direction: 'to-client',
      ...payload,
      detail,
    });
  }
}
