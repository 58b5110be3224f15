import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import { pruneTraces, removeTraces } from './library';

const store = openStore();

const jobs = {
  remove: (ids: string[]) => removeTraces(store, ids),
  prune: (ids: string[]) => pruneTraces(store, ids),
};

export type UpkeepJobs = typeof jobs;

serveJobs(jobs);
