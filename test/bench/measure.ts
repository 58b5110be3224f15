import type { Browser } from '@playwright/test';
import type { Sandbox } from '../support/sandbox';

/** One line of the table. */
export interface Row {
  name: string;
  unit: 'ms' | 'kB' | 'MB';
  loupe: number;
  /** What Loupe is held against, by name. With several, the best one counts. */
  against: Record<string, number>;
  /** `better`: at least this many times less than the other. `atMost`: at most this many times as much. */
  target: { better: number } | { atMost: number };
}

interface BenchContext {
  sandbox: Sandbox;
  browser: Browser;
}

/** A file in `cases/` default-exports one of these. */
export type BenchCase = (context: BenchContext) => Promise<Row[]> | AsyncIterable<Row>;

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each contender's measure. They take turns, so that drift hits all alike. */
export async function sideBySide<Name extends string>(
  runs: number,
  measures: Record<Name, () => Promise<number>>,
) {
  const entries = Object.entries<() => Promise<number>>(measures).map(([name, measure]) => ({
    name,
    measure,
    values: [] as number[],
  }));
  for (let run = 0; run < runs; run++)
    for (const { measure, values } of entries) values.push(await measure());
  return Object.fromEntries(entries.map(({ name, values }) => [name, median(values)])) as Record<
    Name,
    number
  >;
}
