import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import { requireTrace } from '../traces/library';
import type { KnownServer } from '../traces/server-of-trace';
import { RelayAnalysis } from './analysis';
import type { Comparison, RelayReport } from './report';
import { callsAround } from './steps';

const store = openStore();

/** A page asks again at each write to the store, and most writes change nothing here. */
let latest:
  | { key: string; analysis: RelayAnalysis; report?: RelayReport; comparison?: Comparison }
  | undefined;

function analyse(traceId: string): NonNullable<typeof latest> {
  const trace = requireTrace(store, traceId);
  const found = callsAround(store, trace);
  const key = [
    traceId,
    ...found.calls.map(({ trace: { id }, call }) => `${id} ${call.seq} ${call.status}`),
  ].join();
  if (latest?.key !== key) latest = { key, analysis: new RelayAnalysis(store, trace, found) };
  return latest;
}

const jobs = {
  relays: (traceId: string) => {
    const kept = analyse(traceId);
    return (kept.report ??= kept.analysis.relays());
  },
  comparison: (traceId: string) => {
    const kept = analyse(traceId);
    return (kept.comparison ??= kept.analysis.comparison());
  },
  script: ({ traceId, known }: { traceId: string; known: KnownServer[] }) =>
    analyse(traceId).analysis.script(known),
};

export type RelayJobs = typeof jobs;

serveJobs(jobs);
