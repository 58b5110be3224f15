import type { EventSink } from '../traces/events';
import { LineSplitter, type Payload } from '../wire/lines';

export interface LineTap {
  push: (chunk: Buffer) => void;
  /** Gives out an unfinished last line. */
  end: () => void;
}

/** Cuts chunks into lines, and marks the gap where one is too long to keep. */
export function lineTap(trace: EventSink, onLine: (line: Payload) => void): LineTap {
  const splitter = new LineSplitter(onLine);
  const push = (chunk: Buffer): void => {
    try {
      splitter.push(chunk);
    } catch {
      const raw = 'Gap: a line of over 256 MiB went unrecorded.';
      trace.record({ kind: 'note', raw, detail: { level: 'error', dropped: 1 } });
    }
  };
  return { push, end: () => splitter.end() };
}
