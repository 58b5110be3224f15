import { type CallRow, getCall, listCalls } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { countListing, countText } from '../../cost/count';
import { PROFILE_IDS } from '../../cost/hosts/profiles';
import { checkResultLimits, type ResultSize } from '../../cost/hosts/result-limits';
import { DEFAULT_MODEL, type ModelId } from '../../cost/models';
import { sumOf } from '../../cost/pricing';
import { stringifyJson } from '../../json/exact';
import { type JsonObject, valueAt } from '../../json/value';
import { isFailure, isOpen } from '../call-status';
import { requireTrace } from '../library';
import { listingAt, nameOfTool } from '../playback/listing';
import { readRequest } from '../stored-call';
import { durationOf, titleOfCall } from '../waterfall/row';
import { type Latency, latencyOf } from './latency';
import { resultSizeOf } from './result-size';

const MAX_POINTS = 200;
const MAX_OVERSIZED = 100;
/** No host remarks on a text this short. */
const SURELY_WITHIN_LIMITS = 5000;

export interface ToolSummary {
  name: string;
  calls: number;
  errors: number;
  /** Of the calls that were answered. */
  latency?: Latency;
  resultTokens: number;
  largestResult: number;
}

/** The context just after a call, with all that came before it. */
export interface GrowthPoint {
  seq: number;
  title: string;
  tokens: number;
}

export interface OversizedResult {
  seq: number;
  tool: string;
  tokens: number;
  /** What each host does about it. */
  verdicts: string[];
}

export interface TraceSummary {
  progress: number;
  model: ModelId;
  /** The most result tokens first. */
  tools: ToolSummary[];
  tokens: { listing: number; arguments: number; results: number };
  growth: GrowthPoint[];
  oversized: OversizedResult[];
  oversizedCount: number;
  listedTools: number;
  /** The dearest first. */
  neverCalled: Array<{ name: string; tokens: number }>;
}

type Tally = Omit<ToolSummary, 'latency'> & { durations: number[] };

/** Adds up a trace's calls a slice at a time, and keeps up with a trace that is still growing. */
export class Summariser {
  readonly #tallies = new Map<string, Tally>();
  /** What each call added to the context. */
  readonly #steps: GrowthPoint[] = [];
  readonly #large: Array<{ seq: number; tool: string; size: ResultSize }> = [];
  #open: CallRow[] = [];
  #listing = { tools: [] as JsonObject[], tokens: countListing([]) };
  #listingIsStale = false;
  #tokens = { arguments: 0, results: 0 };
  #after = 0;

  constructor(
    private readonly store: Store,
    private readonly traceId: string,
  ) {}

  advance(budgetMs = Infinity): TraceSummary {
    const { store, traceId } = this;
    const deadline = performance.now() + budgetMs;
    const { eventCount } = requireTrace(store, traceId);
    for (const call of this.#open.splice(0)) this.#take(getCall(store, traceId, call.seq) ?? call);
    const isDone = this.#readUntil(deadline);
    if (this.#listingIsStale) {
      const tools = listingAt(store, traceId, Number.MAX_SAFE_INTEGER)?.tools ?? [];
      this.#listing = { tools, tokens: countListing(tools) };
      this.#listingIsStale = false;
    }
    return this.#report(isDone ? 1 : Math.min(0.99, this.#after / eventCount));
  }

  #readUntil(deadline: number): boolean {
    for (;;) {
      const calls = listCalls(this.store, this.traceId, { after: this.#after });
      if (calls.length === 0) return true;
      for (const call of calls) {
        this.#after = call.seq;
        if (call.method === 'tools/call') this.#tallyOf(call).calls++;
        this.#take(call);
        if (performance.now() > deadline) return false;
      }
    }
  }

  #tallyOf(call: CallRow): Tally {
    const name = titleOfCall(call);
    const tally = this.#tallies.get(name) ?? {
      name,
      calls: 0,
      errors: 0,
      resultTokens: 0,
      largestResult: 0,
      durations: [],
    };
    this.#tallies.set(name, tally);
    return tally;
  }

  #take(call: CallRow): void {
    if (isOpen(call.status)) this.#open.push(call);
    else if (call.method === 'tools/list') this.#listingIsStale = true;
    else this.#addEnded(call);
  }

  #addEnded(call: CallRow): void {
    const size = resultSizeOf(this.store, this.traceId, call);
    const results = size?.tokens ?? 0;
    let sent = 0;
    if (call.method === 'tools/call') {
      const args = valueAt(readRequest(this.store, this.traceId, call), 'params', 'arguments');
      sent = args === undefined ? 0 : countText(stringifyJson(args));
      const tally = this.#tallyOf(call);
      tally.errors += Number(isFailure(call));
      tally.resultTokens += results;
      tally.largestResult = Math.max(tally.largestResult, results);
      if (size) tally.durations.push(durationOf(call) ?? 0);
      if (size && Math.max(size.tokens, size.bytes ?? 0) > SURELY_WITHIN_LIMITS)
        this.#large.push({ seq: call.seq, tool: tally.name, size });
    }
    this.#tokens.arguments += sent;
    this.#tokens.results += results;
    if (sent + results > 0)
      this.#steps.push({ seq: call.seq, title: titleOfCall(call), tokens: sent + results });
  }

  #growth(): GrowthPoint[] {
    const stride = Math.ceil(this.#steps.length / MAX_POINTS);
    const points: GrowthPoint[] = [];
    let tokens = this.#listing.tokens.total;
    for (let start = 0; start < this.#steps.length; start += stride) {
      const steps = this.#steps.slice(start, start + stride);
      tokens += sumOf(steps, (step) => step.tokens);
      // A point that stands for many calls is named after the one that added most.
      const largest = steps.reduce((most, step) => (step.tokens > most.tokens ? step : most));
      points.push({ ...largest, tokens });
    }
    return points;
  }

  #oversized(): OversizedResult[] {
    const definitions = new Map(this.#listing.tools.map((tool) => [nameOfTool(tool), tool]));
    return this.#large
      .map(({ seq, tool, size }) => ({
        seq,
        tool,
        tokens: size.tokens,
        verdicts: PROFILE_IDS.flatMap(
          (host) => checkResultLimits(size, host, { tool: definitions.get(tool) })?.message ?? [],
        ),
      }))
      .filter(({ verdicts }) => verdicts.length > 0)
      .sort((one, other) => other.tokens - one.tokens);
  }

  #report(progress: number): TraceSummary {
    const { tools, tokens } = this.#listing;
    const oversized = this.#oversized();
    return {
      progress,
      model: DEFAULT_MODEL,
      tools: [...this.#tallies.values()]
        .map(({ durations, ...tally }) => ({ ...tally, latency: latencyOf(durations) }))
        .sort((one, other) => other.resultTokens - one.resultTokens),
      tokens: { listing: tokens.total, ...this.#tokens },
      growth: this.#growth(),
      oversized: oversized.slice(0, MAX_OVERSIZED),
      oversizedCount: oversized.length,
      listedTools: tools.length,
      // Until all is read, any tool may yet turn out to be called.
      neverCalled: (progress < 1 ? [] : tools)
        .map((tool, index) => ({ name: nameOfTool(tool), tokens: tokens.tools[index] ?? 0 }))
        .filter(({ name }) => !this.#tallies.has(name))
        .sort((one, other) => other.tokens - one.tokens),
    };
  }
}
