import { checkpoint } from '@/prisma-free-db/checkpoint';
import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';

const jobs = {
  checkpoint(_input: undefined): void {
    const store = openStore();
    try {
      checkpoint(store);
    } finally {
      store.close();
    }
  },
};

export type CheckpointJobs = typeof jobs;
serveJobs(jobs);
