import { JobThread } from '../runtime/threads';
import type { ResultJobs } from './results.worker';

/** Outlines, windows and downloads: work that is quick and that the user is watching for. */
export const readingThread = new JobThread<ResultJobs>('results');

/** Searches, queries, diffs, schemas and Markdown: work that may run to its time limit, so scrolling never waits for it. */
export const analysingThread = new JobThread<ResultJobs>('results');
