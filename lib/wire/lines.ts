import { isUtf8 } from 'node:buffer';
import { MAX_MESSAGE_BYTES, messageTooLarge } from './wire';

export type Payload = { raw: string; rawBase64?: undefined } | { raw?: undefined; rawBase64: string };

const NEWLINE = 0x0a;

export function payloadOf(bytes: Buffer): Payload {
  return isUtf8(bytes) ? { raw: bytes.toString() } : { rawBase64: bytes.toString('base64') };
}

/** Cuts a byte stream into lines, whatever its chunks. A line keeps everything but its `\n`. */
export class LineSplitter {
  #unfinished: Buffer[] = [];
  #unfinishedBytes = 0;
  #isSkipping = false;

  constructor(
    private readonly onLine: (line: Payload) => void,
    private readonly maxLineBytes = MAX_MESSAGE_BYTES,
  ) {}

  /** Throws when a line passes the size limit, and goes on after that line if it is given more. */
  push(chunk: Buffer): void {
    if (this.#isSkipping) return this.#skipLine(chunk);
    const end = chunk.lastIndexOf(NEWLINE);
    if (end !== -1) this.#emit(this.#take(chunk.subarray(0, end)));
    if (end === chunk.length - 1) return;
    this.#unfinished.push(chunk.subarray(end + 1));
    this.#unfinishedBytes += chunk.length - end - 1;
    if (this.#unfinishedBytes <= this.maxLineBytes) return;
    this.#isSkipping = true;
    this.#unfinished = [];
    this.#unfinishedBytes = 0;
    throw messageTooLarge();
  }

  /** Gives out a last line that had no `\n`. */
  end(): void {
    if (this.#unfinishedBytes > 0) this.#emit(this.#take(Buffer.alloc(0)));
  }

  #skipLine(chunk: Buffer): void {
    const end = chunk.indexOf(NEWLINE);
    this.#isSkipping = end === -1;
    if (end !== -1) this.push(chunk.subarray(end + 1));
  }

  #take(rest: Buffer): Buffer {
    const bytes = this.#unfinished.length === 0 ? rest : Buffer.concat([...this.#unfinished, rest]);
    this.#unfinished = [];
    this.#unfinishedBytes = 0;
    return bytes;
  }

  #emit(lines: Buffer): void {
    if (isUtf8(lines)) for (const raw of lines.toString().split('\n')) this.onLine({ raw });
    else
      for (const line of lines.toString('latin1').split('\n'))
        this.onLine(payloadOf(Buffer.from(line, 'latin1')));
  }
}
