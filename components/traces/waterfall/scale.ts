import type { WaterfallRow } from '@/lib/traces/waterfall/row';

/** Two times, in milliseconds since the epoch. */
export type Span = [from: number, to: number];

function shareOf(at: number, [from, to]: Span): number {
  return to > from ? Math.min(1, Math.max(0, (at - from) / (to - from))) : 0;
}

export function percentOf(at: number, scale: Span): string {
  return `${shareOf(at, scale) * 100}%`;
}

/** Where a span lies on a scale, as a style. */
export function placeOn(scale: Span, [from, to]: Span): { left: string; width: string } {
  return { left: percentOf(from, scale), width: `${(shareOf(to, scale) - shareOf(from, scale)) * 100}%` };
}

/** A call that has no end yet reaches to `latest`. */
export function spanOfRow({ at, call }: WaterfallRow, latest: number): Span {
  return [at, call ? (call.endedAt ?? Math.max(at, latest)) : at];
}

export function spanOfRows(rows: WaterfallRow[], latest: number): Span | undefined {
  const spans = rows.map((row) => spanOfRow(row, latest));
  if (spans.length === 0) return undefined;
  return [Math.min(...spans.map(([from]) => from)), Math.max(...spans.map(([, to]) => to))];
}

/** Gives each interval the first lane that is free. Past the last lane, they share it. */
export function lanesOf(intervals: Array<[number, number]>, laneCount: number): number[] {
  const busyUntil: number[] = [];
  return intervals.map(([from, to]) => {
    const free = busyUntil.findIndex((until) => until <= from);
    const lane = free >= 0 ? free : Math.min(busyUntil.length, laneCount - 1);
    busyUntil[lane] = Math.max(busyUntil[lane] ?? to, to);
    return lane;
  });
}
