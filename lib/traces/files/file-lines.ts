import { closeSync, openSync, readSync } from 'node:fs';
import { LoupeError } from '../../errors';
import { unreadableFile } from '../../runtime/text-file';
import { LineSplitter, type Payload } from '../../wire/lines';

const CHUNK_BYTES = 1024 * 1024;
// Just under the longest string that Node can make.
const MAX_LINE_BYTES = 500 * 1024 * 1024;

export interface FileLine {
  number: number;
  /** Without outer white space. Absent where the line is not UTF-8. */
  text: string | undefined;
}

/** A file's lines as they are, read a chunk at a time. It can be a pipe. */
export function* readRawLines(path: string, label = path): Generator<Payload> {
  const lines: Payload[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), MAX_LINE_BYTES);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(file, chunk);
      if (length === 0) break;
      splitter.push(chunk.subarray(0, length));
      yield* lines.splice(0);
    }
    splitter.end();
    yield* lines;
  } catch (error) {
    if (!(error instanceof LoupeError)) throw unreadableFile(label, error);
    throw new LoupeError('limit', `${label} has a line of over 500 MiB.`, 'Check that it is the right file.');
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The lines that say something: no blank ones, comments or byte order mark. */
export function* readContentLines(path: string, label: string): Generator<FileLine> {
  let number = 0;
  for (const { raw } of readRawLines(path, label)) {
    number++;
    const text = raw?.trim();
    if (text === '' || text?.startsWith('#') || text?.startsWith('//')) continue;
    yield { number, text };
  }
}

/** Tells a torn last line, which is left out with a warning, from damage, which is refused. */
export function* parseLines<Item>(
  lines: Iterable<FileLine>,
  parse: (text: string, line: FileLine) => Item | undefined,
  { label, onTorn }: { label: string; onTorn: (warning: string) => void },
): Generator<Item> {
  let broken: FileLine | undefined;
  for (const line of lines) {
    if (broken)
      throw badLine(label, broken, broken.text === undefined ? 'is not UTF-8 text' : 'is not valid JSON');
    const item = line.text === undefined ? undefined : parse(line.text, line);
    if (item === undefined) broken = line;
    else yield item;
  }
  if (broken)
    onTorn(`Line ${broken.number} of ${label} is torn, and was left out. Everything before it is whole.`);
}

export function badLine(label: string, { number }: FileLine, fault: string): LoupeError {
  return new LoupeError(
    'invalid-input',
    `Line ${number} of ${label} ${fault}.`,
    'Mend or remove that line, or export the file again.',
  );
}
