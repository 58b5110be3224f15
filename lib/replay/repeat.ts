import { valueAt } from '../json/value';
import { type Latency, latencyOf } from '../traces/summary/latency';
import type { PlanStep } from './plan';
import type { StepRun } from './round';

export const MAX_ROUNDS = 1_000_000;
export const MAX_CONCURRENCY = 1000;

export interface Repetition {
  rounds: number;
  /** How many rounds run side by side. */
  concurrency: number;
}

export interface Tally {
  calls: number;
  /** Tool errors, protocol errors, and calls that were not delivered. */
  errors: number;
  /** Errors of steps that were recorded without one. */
  newErrors: number;
  /** Sent, with no answer. */
  unknown: number;
  skipped: number;
  /** Of the calls that were answered, in milliseconds. */
  latency?: Latency;
}

export interface RepeatReport extends Repetition, Tally {
  elapsedMs: number;
  steps: Array<Tally & Pick<PlanStep, 'method' | 'name'> & { step: number }>;
}

class Counter {
  readonly #counts = { calls: 0, errors: 0, newErrors: 0, unknown: 0, skipped: 0 };
  readonly #durations: number[] = [];

  add({ recordedStatus }: PlanStep, { log, outcome, durationMs }: StepRun): void {
    const counts = this.#counts;
    if (log.skipped) return void counts.skipped++;
    counts.calls++;
    const status = outcome?.status ?? 'failed';
    const isAnswered = status === 'ok' || status === 'error';
    if (isAnswered && durationMs !== undefined) this.#durations.push(durationMs);
    if (!isAnswered && status !== 'failed') return void counts.unknown++;
    const isError =
      outcome?.status !== 'ok' || valueAt(outcome.result, 'isError') === true || log.failure !== undefined;
    if (isError) counts.errors++;
    if (isError && recordedStatus !== 'error' && recordedStatus !== 'tool-error') counts.newErrors++;
  }

  tally(): Tally {
    return { ...this.#counts, latency: latencyOf(this.#durations) };
  }
}

/** Adds up the rounds of a repeat, step by step and in all. */
export class RepeatCounter {
  readonly #startedAt = performance.now();
  readonly #all = new Counter();
  readonly #bySteps: Map<PlanStep, Counter>;

  constructor(steps: PlanStep[]) {
    this.#bySteps = new Map(steps.map((step) => [step, new Counter()]));
  }

  add(step: PlanStep, run: StepRun): void {
    this.#all.add(step, run);
    this.#bySteps.get(step)?.add(step, run);
  }

  report(repetition: Repetition): RepeatReport {
    return {
      ...repetition,
      ...this.#all.tally(),
      elapsedMs: performance.now() - this.#startedAt,
      steps: [...this.#bySteps].map(([{ number, method, name }, counter]) => ({
        step: number,
        method,
        name,
        ...counter.tally(),
      })),
    };
  }
}
