import type { Readable } from 'node:stream';
import type { EventSink } from '../traces/events';
import { LineSplitter, type Payload } from '../wire/lines';

/** Hands on each line that flows through `stream`. Returns a function that gives out an unfinished last line. */
export function tapLines(stream: Readable, trace: EventSink, onLine: (line: Payload) => void): () => void {
  const splitter = new LineSplitter(onLine);
  stream.on('data', (chunk: Buffer) => {
    try {
      splitter.push(chunk);
    } catch {
      const raw = 'Gap: a line of over 256 MiB went unrecorded.';
      trace.record({ kind: 'note', raw, detail: { level: 'error', dropped: 1 } });
    }
  });
  stream.on('end', () => splitter.end());
  return () => splitter.end();
}
