import { join } from 'node:path';
import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { LoupeError, type Problem, toProblem } from '../errors';
import { packageRoot } from './paths';

/** Starts `NAME.worker.ts`, which the build bundles from wherever it lives under `lib/` or `cli/`. */
export function startWorker(name: string, options?: WorkerOptions): Worker {
  return new Worker(join(packageRoot, 'dist/cli', `${name}.worker.js`), options);
}

type Jobs = Record<string, (input: never) => unknown>;
type Reply = { value: unknown } | { problem: Problem };

/** The worker's side of a `JobThread`. Values are cloned, so an `ExactNumber` must travel as JSON text. */
export function serveJobs(jobs: Jobs): void {
  parentPort?.on('message', async ({ job, input }: { job: string; input: never }) => {
    try {
      parentPort?.postMessage({ value: await jobs[job]?.(input) } satisfies Reply);
    } catch (error) {
      parentPort?.postMessage({ problem: toProblem(error) } satisfies Reply);
    }
  });
}

export interface JobLimits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/**
 * Runs heavy or untrusted work off the thread that carries traffic, one job at a time.
 * A job that overruns or is cancelled takes the worker with it, and the next job gets a new one.
 */
export class JobThread<Served extends Jobs> {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly name: string) {}

  run<Job extends keyof Served & string>(
    job: Job,
    input: Parameters<Served[Job]>[0],
    limits: JobLimits = {},
  ): Promise<Awaited<ReturnType<Served[Job]>>> {
    const result = this.#queue.then(() => this.#dispatch(job, input, limits));
    this.#queue = result.catch(() => {});
    return result as Promise<Awaited<ReturnType<Served[Job]>>>;
  }

  #dispatch(job: string, input: unknown, { timeoutMs = 60_000, signal }: JobLimits): Promise<unknown> {
    const cancelled = (): LoupeError => new LoupeError('cancelled', 'The work was cancelled.');
    if (signal?.aborted) return Promise.reject(cancelled());
    this.#worker ??= startWorker(this.name);
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      const release = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        worker.off('message', onReply).off('error', abandon).unref();
      };
      const abandon = (error: Error): void => {
        release();
        this.#worker = undefined;
        void worker.terminate();
        reject(error);
      };
      const onAbort = (): void => abandon(cancelled());
      const onReply = (reply: Reply): void => {
        release();
        if ('problem' in reply) reject(LoupeError.from(reply.problem));
        else resolve(reply.value);
      };
      const timer = setTimeout(
        () => abandon(new LoupeError('limit', `The work was stopped at its limit of ${timeoutMs / 1000} s.`)),
        timeoutMs,
      );
      signal?.addEventListener('abort', onAbort);
      worker.on('message', onReply).on('error', abandon).postMessage({ job, input });
    });
  }
}
