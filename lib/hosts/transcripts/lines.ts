import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';
import { unreadableFile } from '../../runtime/text-file';
import { textOf } from '../../traces/events';
import { LineSplitter } from '../../wire/lines';

const MAX_LINE_BYTES = 64 * 1024 * 1024;

async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  if (!path.endsWith('.zst')) return yield* createReadStream(path);
  const inflated: Buffer[] = [];
  const decompressor = new Decompress((chunk) => inflated.push(Buffer.from(chunk)));
  // Small reads, since each can grow a thousandfold.
  for await (const chunk of createReadStream(path, { highWaterMark: 2048 })) {
    decompressor.push(chunk);
    yield* inflated.splice(0);
  }
}

/** A transcript's lines, in flat memory. Of a line over the limit only the end comes, which reads as damaged. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(textOf(line)), MAX_LINE_BYTES);
  try {
    for await (const chunk of bytesOf(path)) {
      try {
        splitter.push(chunk);
      } catch {
        // The splitter has dropped the line's start, and goes on.
      }
      yield* lines.splice(0);
    }
  } catch (error) {
    throw unreadableFile(path, error);
  }
  splitter.end();
  yield* lines;
}
