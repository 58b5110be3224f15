import type { CallRow } from '@/prisma-free-db/calls';
import type { Direction, EventKind, MessageRole } from '@/prisma-free-db/events';

// What the page and the terminal draw. Nothing here reads the store.

export const SORT_KEYS = ['duration', 'size', 'tokens'] as const;
export type SortKey = (typeof SORT_KEYS)[number];

/** A call, or one event. */
export interface WaterfallRow {
  seq: number;
  at: number;
  kind: EventKind;
  role: MessageRole | null;
  direction: Direction | null;
  bytes: number;
  title: string;
  /** What it says, in a line. */
  preview: string;
  /** Set for what a user should notice. */
  severity?: 'error' | 'warning';
  call?: CallRow;
  /** For a call: how many events fold under it. */
  folded: number;
  /** For a folded event: its call. */
  parent?: { seq: number; title: string };
  /** Whether it is drawn under its open call, and not as a match on its own. */
  isNested?: boolean;
}

export interface RowQuery {
  traceId: string;
  filter?: string;
  /** Largest first. Rows are in the order of time without it. */
  sort?: SortKey;
  /** The calls that are unfolded. */
  open?: number[];
}

export interface RowWindow {
  /** All rows, with those of the open calls. */
  total: number;
  /** The rows that the filter lets through. */
  matches: number;
  /** The share of the trace that the filter has read so far, from 0 to 1. */
  progress: number;
  start: number;
  rows: WaterfallRow[];
}

/** A line between two rows, such as from a result to the call that used it. */
export interface RowLink {
  from: number;
  to: number;
  label: string;
  tone: 'neutral' | 'accent' | 'good' | 'warn' | 'bad' | 'info';
}

export function titleOfCall({ name, method }: Pick<CallRow, 'name' | 'method'>): string {
  return name ?? method;
}

export function durationOf({ startedAt, endedAt }: CallRow): number | undefined {
  return endedAt === null ? undefined : endedAt - startedAt;
}

/** A call's answer, or else the event itself. */
export function sizeOf({ call, bytes }: WaterfallRow): number {
  return call?.responseBytes ?? bytes;
}

/** A time from the trace's start, as `1:02.345`. */
export function formatOffset(ms: number): string {
  const whole = Math.max(0, Math.round(ms));
  const clock = new Date(whole).toISOString().slice(14, 23);
  const hours = Math.floor(whole / 3_600_000);
  return hours > 0 ? `${hours}:${clock}` : clock.replace(/^0/, '');
}
