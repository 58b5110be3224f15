import { getCall } from '@/prisma-free-db/calls';
import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import { Checker } from './checks/checker';
import type { Violation } from './checks/rules';
import { requireTrace } from './library';
import { toolsAt } from './playback/listing';
import { Recent } from './recent';
import { resultSizeOf } from './summary/result-size';
import { Summariser } from './summary/summary';

const SLICE_MS = 150;

const store = openStore();
const checkers = new Recent<Checker>(4);
const summarisers = new Recent<Summariser>(4);

function keyOf(traceId: string): unknown[] {
  return [traceId, requireTrace(store, traceId).storedAt];
}

function checkerOf(traceId: string): Checker {
  return checkers.use(keyOf(traceId), () => new Checker(store, traceId));
}

/** What is known of a row only after counting and checking. */
export interface RowNote {
  seq: number;
  tokens?: number;
  violations: Violation[];
}

const jobs = {
  check: (traceId: string) => checkerOf(traceId).advance(SLICE_MS),
  summary: (traceId: string) =>
    summarisers.use(keyOf(traceId), () => new Summariser(store, traceId)).advance(SLICE_MS),
  notes({ traceId, seqs }: { traceId: string; seqs: number[] }): RowNote[] {
    const checker = checkerOf(traceId);
    return seqs.map((seq) => {
      const call = getCall(store, traceId, seq);
      return {
        seq,
        tokens: call && resultSizeOf(store, traceId, call)?.tokens,
        violations: checker.violationsAt(seq),
      };
    });
  },
  tools: ({ traceId, seq }: { traceId: string; seq: number }) => toolsAt(store, traceId, seq),
};

export type AnalysisJobs = typeof jobs;

serveJobs(jobs);
