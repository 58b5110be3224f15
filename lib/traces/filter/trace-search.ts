import { getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { unansweredCalls } from '@/prisma-free-db/inspection';
import { type Comparison, type Hit, prepareScanner, type Scanner } from '@/prisma-free-db/search';
import type { TraceRow } from '@/prisma-free-db/traces';
import { requireTrace } from '../library';
import { resultSizeOf } from '../summary/result-size';
import type { SortKey } from '../waterfall/row';
import type { RowList } from '../waterfall/window';
import type { Term, TokenTerm } from './parse';
import { holdsText } from './text-match';

const STEP_BYTES = 4_000_000;
const STEP_EVENTS = 20_000;
/** Counting tokens is this much slower than matching text. */
const TOKEN_SLOWDOWN = 10;

const COMPARE: Record<Comparison, (value: number, amount: number) => boolean> = {
  '>': (value, amount) => value > amount,
  '>=': (value, amount) => value >= amount,
  '<': (value, amount) => value < amount,
  '<=': (value, amount) => value <= amount,
};

/** One filter over one trace. It reads a slice at a time, and keeps up with a trace that is still growing. */
export class TraceSearch implements RowList {
  /** The share of the trace that has been read, from 0 to 1. */
  progress = 0;
  readonly #traceId: string;
  readonly #scanner: Scanner;
  readonly #tokenTerms: TokenTerm[];
  readonly #countsTokens: boolean;
  readonly #unanswered = new Set<number>();
  #hits: Hit[] = [];
  #scanned = 0;
  /** The state of the trace when it was last read to its end. */
  #readVersion = '';

  constructor(
    private readonly store: Store,
    trace: TraceRow,
    terms: Term[],
    private readonly sort?: SortKey,
  ) {
    this.#traceId = trace.id;
    this.#tokenTerms = terms.filter((term) => term.field === 'tokens');
    this.#countsTokens = this.#tokenTerms.length > 0 || sort === 'tokens';
    this.#scanner = prepareScanner(store, {
      traceId: trace.id,
      startedAt: trace.startedAt,
      conditions: terms.filter((term) => term.field !== 'tokens'),
      sort: sort === 'tokens' ? undefined : sort,
      holdsText,
    });
  }

  get count(): number {
    return this.#hits.length;
  }

  seqs(start: number, count: number): number[] {
    return this.#hits.slice(start, start + count).map(([seq]) => seq);
  }

  indexOf(seq: number): number {
    return this.#hits.findIndex(([hit]) => hit === seq);
  }

  /** Those of these rows that match. */
  among(seqs: number[]): number[] {
    const asked = new Set(seqs);
    return this.#hits.filter(([seq]) => asked.has(seq)).map(([seq]) => seq);
  }

  /** Reads on until the trace ends, the time is up or there are more than `enough` rows. */
  advance(budgetMs = Infinity, enough = Infinity): void {
    const deadline = performance.now() + budgetMs;
    const trace = requireTrace(this.store, this.#traceId);
    const { eventCount } = trace;
    const fullStep = Math.min(STEP_EVENTS, (STEP_BYTES * eventCount) / (trace.bytes + 1));
    const step = Math.ceil(fullStep / (this.#countsTokens ? TOKEN_SLOWDOWN : 1));
    const version = `${eventCount} ${trace.ending}`;
    if (version === this.#readVersion) return;
    if (this.#unanswered.size > 0) this.#recheckUnanswered();

    while (this.#scanned < eventCount) {
      const from = this.#scanned + 1;
      this.#scanned = Math.min(eventCount, this.#scanned + step);
      // Noted before the scan, so that an answer that comes in between is not missed.
      if (trace.ending === null)
        for (const seq of unansweredCalls(this.store, this.#traceId, from, this.#scanned))
          this.#unanswered.add(seq);
      this.#add(this.#scanner.scan(from, this.#scanned));
      // A call may have been found twice, by its request and by its answer.
      if (performance.now() > deadline || this.#hits.length > 2 * enough) break;
    }
    this.#hits = this.#hits
      .sort(([seq, key], [otherSeq, otherKey]) => otherKey - key || seq - otherSeq)
      .filter(([seq], index, sorted) => seq !== sorted[index - 1]?.[0]);
    this.progress = eventCount === 0 ? 1 : this.#scanned / eventCount;
    if (this.progress === 1) this.#readVersion = version;
  }

  #recheckUnanswered(): void {
    const calls = [...this.#unanswered];
    this.#hits = this.#hits.filter(([seq]) => !this.#unanswered.has(seq));
    this.#unanswered.clear();
    for (const seq of unansweredCalls(this.store, this.#traceId, 1, this.#scanned)) this.#unanswered.add(seq);
    this.#add(this.#scanner.recheck(calls));
  }

  #add(hits: Hit[]): void {
    for (const hit of hits) {
      const tokens = this.#countsTokens ? this.#tokensOf(hit[0]) : undefined;
      const passes = this.#tokenTerms.every(
        ({ negated, comparison, amount }) =>
          negated !== (tokens !== undefined && COMPARE[comparison](tokens, amount)),
      );
      if (passes) this.#hits.push(this.sort === 'tokens' ? [hit[0], tokens ?? -1] : hit);
    }
  }

  #tokensOf(seq: number): number | undefined {
    const call = getCall(this.store, this.#traceId, seq);
    return call && resultSizeOf(this.store, this.#traceId, call)?.tokens;
  }
}
