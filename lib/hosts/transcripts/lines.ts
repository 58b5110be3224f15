import { createReadStream } from 'node:fs';
import { constants, createZstdDecompress } from 'node:zlib';
import { unreadableFile } from '../../runtime/text-file';
import { textOf } from '../../traces/events';
import { LineSplitter } from '../../wire/lines';

const MAX_LINE_BYTES = 64 * 1024 * 1024;

function bytesOf(path: string): AsyncIterable<Buffer> {
  const file = createReadStream(path);
  // With this flush, a file that was cut short gives what is whole, like a plain one.
  return path.endsWith('.zst')
    ? file.compose(createZstdDecompress({ finishFlush: constants.ZSTD_e_flush }))
    : file;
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
