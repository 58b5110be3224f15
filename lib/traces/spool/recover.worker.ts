import { serveJobs } from '../../runtime/threads';
import { recoverTraces } from './recover';

const jobs = { recover: (_input: undefined) => recoverTraces() };

export type RecoveryJobs = typeof jobs;
serveJobs(jobs);
