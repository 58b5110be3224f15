import type { TraceEnding } from '@/prisma-free-db/traces';
import type { TraceEvent, TraceHeader } from '../events';

export const FORMAT_NAME = 'mcp-loupe-trace';
/** Raised only when an older Loupe would misread a file. New fields alone do not raise it. */
export const FORMAT_VERSION = 1;

/** A file of any kind that Loupe imports, opened as a trace. */
export interface TraceFile {
  /** Its source is always `import`, whatever the file claims, since its server needs approval to start. */
  header: TraceHeader;
  /** Read from the file as they are taken, once. They count from 1, with no gaps. */
  events: Iterable<TraceEvent>;
  /** Like `warnings`, it is final when the last event has been taken. */
  ending: TraceEnding;
  warnings: string[];
}

export interface FileSource {
  /** Names the file in messages. */
  label: string;
  /** Its name without the extension, for a trace that has no other. */
  stem: string;
}
