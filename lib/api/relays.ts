import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { maskConfig } from '../credentials/masked-config';
import type { RelayJobs } from '../relays/relays.worker';
import { JobThread } from '../runtime/threads';
import { procedure } from './procedure';

const REST_FACTOR = 4;
const MAX_REST_MS = 5000;

const thread = new JobThread<RelayJobs>('relays');
const traceKey = z.object({ traceId: z.string() });

const latest = new Map<string, { traceId: string; restsUntil: number }>();

/** A page asks again at each write, so a trace in a flood would keep a core busy without this rest. */
async function paced<Job extends 'relays' | 'comparison'>(
  job: Job,
  traceId: string,
  signal: AbortSignal,
): Promise<ReturnType<RelayJobs[Job]>> {
  const last = latest.get(job);
  const rest = last?.traceId === traceId ? last.restsUntil - performance.now() : 0;
  if (rest > 0) await sleep(rest);
  signal.throwIfAborted();
  const startedAt = performance.now();
  const result = await thread.run<'relays' | 'comparison'>(job, traceId);
  const now = performance.now();
  latest.set(job, { traceId, restsUntil: now + Math.min(MAX_REST_MS, REST_FACTOR * (now - startedAt)) });
  return result as ReturnType<RelayJobs[Job]>;
}

export const procedures = {
  find: procedure(traceKey, ({ traceId }, { signal }) => paced('relays', traceId, signal)),

  compare: procedure(traceKey, ({ traceId }, { signal }) => paced('comparison', traceId, signal)),

  /** A script that does what the trace did, on the servers that Loupe knows now. */
  script: procedure(traceKey, async ({ traceId }, { catalog }) => {
    const known = (await catalog.list()).map(({ id, name, config }) => ({
      id,
      name,
      config: maskConfig(config).config,
    }));
    return thread.run('script', { traceId, known });
  }),
};
