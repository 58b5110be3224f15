export interface Latency {
  p50: number;
  p95: number;
  p99: number;
  max: number;
}

/** Percentiles by nearest rank, so that each one is a duration that was measured. */
export function latencyOf(durations: number[]): Latency | undefined {
  if (durations.length === 0) return undefined;
  const sorted = Float64Array.from(durations).sort();
  const rank = (percent: number): number => sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0;
  return { p50: rank(50), p95: rank(95), p99: rank(99), max: rank(100) };
}
