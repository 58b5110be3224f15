import type { Store } from '@/prisma-free-db/database';
import { countFolded, countTopRows, foldedSeqs, placeOf, topSeqs } from '@/prisma-free-db/positions';
import { readRows } from './read-rows';
import type { RowWindow, WaterfallRow } from './row';

/** The rows of a waterfall before any call is unfolded. */
export interface RowList {
  count: number;
  progress: number;
  seqs(start: number, count: number): number[];
  /** -1 for an event that is not in the list. */
  indexOf(seq: number): number;
}

export function allRows(store: Store, traceId: string): RowList {
  return {
    count: countTopRows(store, traceId),
    progress: 1,
    seqs: (start, count) => topSeqs(store, traceId, start, count),
    indexOf(seq) {
      const place = placeOf(store, traceId, seq);
      return place && (place.callSeq ?? seq) === seq ? place.position : -1;
    },
  };
}

/** A run of neighbouring rows: from the list, or from under one open call. */
interface Run {
  callSeq?: number;
  /** Its first row, in the list or in the call. */
  first: number;
  count: number;
  /** Its first row in the waterfall. */
  start: number;
}

/** A list with some of its calls unfolded, read a window at a time. */
export class Waterfall {
  readonly #runs: Run[] = [];
  #total = 0;

  constructor(
    private readonly store: Store,
    private readonly traceId: string,
    private readonly list: RowList,
    open: number[] = [],
  ) {
    const opened = [...new Set(open)]
      .map((callSeq) => ({ callSeq, index: list.indexOf(callSeq) }))
      .filter(({ index }) => index >= 0)
      .sort((one, other) => one.index - other.index);
    let first = 0;
    for (const { callSeq, index } of opened) {
      this.#append({ first, count: index + 1 - first });
      this.#append({ callSeq, first: 0, count: countFolded(store, traceId, callSeq) });
      first = index + 1;
    }
    this.#append({ first, count: list.count - first });
  }

  #append(run: Omit<Run, 'start'>): void {
    this.#runs.push({ ...run, start: this.#total });
    this.#total += run.count;
  }

  /** A negative `start` counts from the end. */
  window(start: number, count: number, soughtText?: string): RowWindow {
    const from = start < 0 ? Math.max(0, this.#total + start) : start;
    const rows = this.#runs.flatMap((run) => this.#rowsOf(run, from, from + count, soughtText));
    return { total: this.#total, matches: this.list.count, progress: this.list.progress, start: from, rows };
  }

  #rowsOf(run: Run, from: number, to: number, soughtText?: string): WaterfallRow[] {
    const { store, traceId } = this;
    const skipped = Math.max(0, from - run.start);
    const count = Math.min(run.count, to - run.start) - skipped;
    if (count <= 0) return [];
    if (run.callSeq === undefined)
      return readRows(store, traceId, this.list.seqs(run.first + skipped, count), soughtText);
    const seqs = foldedSeqs(store, traceId, run.callSeq, skipped, count);
    return readRows(store, traceId, seqs).map((row) => ({ ...row, isNested: true }));
  }

  /** The row that shows this event, or else the row of the call that it is folded under. -1 if there is neither. */
  locate(seq: number): number {
    const listed = this.#rowOfListed(seq);
    const place = placeOf(this.store, this.traceId, seq);
    if (listed >= 0 || !place?.callSeq) return listed;
    const run = this.#runs.find(({ callSeq }) => callSeq === place.callSeq);
    return run ? run.start + place.position : this.#rowOfListed(place.callSeq);
  }

  #rowOfListed(seq: number): number {
    const index = this.list.indexOf(seq);
    const run = this.#runs.findLast(({ callSeq, first }) => callSeq === undefined && first <= index);
    return run ? run.start + index - run.first : -1;
  }
}
