import type { Store } from '@/prisma-free-db/database';
import { getTrace } from '@/prisma-free-db/traces';
import { LoupeError } from '../../errors';
import { openStore } from '../../runtime/store';
import { serveJobs } from '../../runtime/threads';
import { type ExportOptions, exportTraceToFile } from './export';
import { importTraceFile } from './import';

async function withStore<Result>(work: (store: Store) => Promise<Result> | Result): Promise<Result> {
  const store = openStore();
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

const jobs = {
  import: ({ path, label, cancelled }: { path: string; label: string; cancelled: Int32Array }) =>
    withStore((store) => importTraceFile(store, path, label, () => Atomics.load(cancelled, 0) === 1)),
  export: ({ traceId, path, ...options }: { traceId: string; path: string } & ExportOptions) =>
    withStore((store) => {
      const trace = getTrace(store, traceId);
      if (!trace)
        throw new LoupeError('not-found', `There is no trace ${traceId}.`, 'It may have been deleted.');
      return exportTraceToFile(store, trace, path, options);
    }),
};

export type FileJobs = typeof jobs;
serveJobs(jobs);
