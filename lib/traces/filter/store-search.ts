import type { Store } from '@/prisma-free-db/database';
import { getTrace, type TraceRow } from '@/prisma-free-db/traces';
import { selectTraces } from '@/prisma-free-db/upkeep';
import { readRows } from '../waterfall/read-rows';
import type { WaterfallRow } from '../waterfall/row';
import { soughtText, type Term } from './parse';
import { TraceSearch } from './trace-search';

export interface TraceHits {
  trace: Pick<TraceRow, 'id' | 'name' | 'startedAt'>;
  rows: WaterfallRow[];
  /** Whether the trace has more matches than these. */
  hasMore: boolean;
}

export interface StoreHits {
  traces: TraceHits[];
  isDone: boolean;
  /** The traces that were not read, because there were enough matches. */
  unsearched: number;
}

export interface HitLimits {
  perTrace: number;
  total: number;
}

/** One filter over many traces, newest first. */
export class StoreSearch {
  readonly #found: TraceHits[] = [];
  #current: TraceSearch | undefined;
  #next = 0;
  #rowCount = 0;

  constructor(
    private readonly store: Store,
    private readonly terms: Term[],
    private readonly limits: HitLimits,
    private readonly traces: TraceRow[] = selectTraces(store, {}),
  ) {}

  advance(budgetMs = Infinity): StoreHits {
    const deadline = performance.now() + budgetMs;
    const isDone = (): boolean => this.#next === this.traces.length || this.#rowCount >= this.limits.total;
    while (!isDone() && performance.now() < deadline) this.#step(deadline - performance.now());
    return { traces: this.#found, isDone: isDone(), unsearched: this.traces.length - this.#next };
  }

  #step(budgetMs: number): void {
    const trace = getTrace(this.store, this.traces[this.#next]?.id ?? '');
    if (trace) {
      const wanted = Math.min(this.limits.perTrace, this.limits.total - this.#rowCount);
      this.#current ??= new TraceSearch(this.store, trace, this.terms);
      const search = this.#current;
      search.advance(budgetMs, wanted);
      if (search.progress < 1 && search.count <= wanted) return;
      const rows = readRows(this.store, trace.id, search.seqs(0, wanted), soughtText(this.terms));
      const { id, name, startedAt } = trace;
      if (rows.length > 0)
        this.#found.push({ trace: { id, name, startedAt }, rows, hasMore: search.count > wanted });
      this.#rowCount += rows.length;
    }
    this.#current = undefined;
    this.#next++;
  }
}
