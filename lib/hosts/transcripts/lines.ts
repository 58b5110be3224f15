import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';
import { unreadableFile } from '../../runtime/text-file';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;
const LINE_FEED = 0x0a;

async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  if (!path.endsWith('.zst')) return yield* createReadStream(path, { highWaterMark: 1024 * 1024 });
  const inflated: Uint8Array[] = [];
  const decompressor = new Decompress((chunk) => inflated.push(chunk));
  // Small reads, since each can grow a thousandfold.
  for await (const chunk of createReadStream(path, { highWaterMark: 2048 })) {
    decompressor.push(chunk);
    yield* inflated.splice(0);
  }
}

/** A transcript's lines, in flat memory. A line over the limit comes as `undefined`. */
export async function* linesOf(path: string): AsyncGenerator<string | undefined> {
  const decoder = new TextDecoder();
  let pieces: Uint8Array[] = [];
  let size = 0;
  const add = (piece: Uint8Array): void => {
    size += piece.length;
    if (size > MAX_LINE_BYTES) pieces = [];
    else pieces.push(piece);
  };
  const take = (): string | undefined => {
    const line =
      size > MAX_LINE_BYTES
        ? undefined
        : decoder.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    pieces = [];
    size = 0;
    return line;
  };
  try {
    for await (const chunk of bytesOf(path)) {
      let start = 0;
      for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
        add(chunk.subarray(start, end));
        yield take();
        start = end + 1;
      }
      add(chunk.subarray(start));
    }
  } catch (error) {
    throw unreadableFile(path, error);
  }
  if (size > 0) yield take();
}
