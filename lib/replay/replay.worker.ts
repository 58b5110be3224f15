import { listIgnoreRules } from '@/prisma-free-db/replay';
import { LoupeError } from '../errors';
import { stringifyJson } from '../json/exact';
import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import { requireTrace } from '../traces/library';
import { Recent } from '../traces/recent';
import { compareRuns } from './compare';
import { documentsOf } from './compare-step';
import { toJUnit } from './junit';
import { Mapper, type Mapping } from './mappings';
import { type Pair, pairRuns } from './pairing';
import { type Plan, planRerun } from './plan';
import { Recording } from './recording';
import type { Comparison, StepStatus } from './report';
import {
  comparisonView,
  type PlanQuery,
  planView,
  sideBySide,
  stepsFor,
  stepView,
  type Window,
} from './views';

interface CompareQuery {
  before: string;
  after: string;
  mappings: Mapping[];
  isStrict: boolean;
}

interface Pairing {
  before: Recording;
  after: Recording;
  pairs: Pair[];
  mappings: Mapping[];
}

const store = openStore();
const plans = new Recent<Plan>(2);
const pairings = new Recent<Pairing>(2);
const comparisons = new Recent<Comparison>(2);

/** Changes as a trace grows. */
function versionOf(traceId: string): unknown[] {
  const { eventCount, ending } = requireTrace(store, traceId);
  return [traceId, eventCount, ending];
}

function planFor({ traceId, mappings }: PlanQuery): Plan {
  return plans.use([versionOf(traceId), mappings], () => planRerun(Recording.open(store, traceId), mappings));
}

function keyOf({ before, after, mappings }: CompareQuery): unknown[] {
  return [versionOf(before), versionOf(after), mappings];
}

function pairingFor(query: CompareQuery): Pairing {
  return pairings.use(keyOf(query), () => {
    const [before, after] = [Recording.open(store, query.before), Recording.open(store, query.after)];
    return { before, after, ...pairRuns(before, after, query.mappings) };
  });
}

function comparisonFor(query: CompareQuery): Comparison {
  const { before, after, pairs, mappings } = pairingFor(query);
  const options = {
    mappings,
    isStrict: query.isStrict,
    ignoreRules: listIgnoreRules(store, before.trace.serverName),
  };
  return comparisons.use([keyOf(query), options], () => compareRuns(before, after, pairs, options));
}

function noSuchStep(step: number): LoupeError {
  return new LoupeError('not-found', `There is no step ${step}.`, 'Choose one from the list.');
}

const jobs = {
  plan: (query: PlanQuery & Window) => planView(planFor(query), stepsFor(planFor(query), query), query),

  step: (query: PlanQuery & { step: number }) => {
    const step = stepsFor(planFor(query), query).find(({ number }) => number === query.step);
    if (!step) throw noSuchStep(query.step);
    return stepView(step);
  },

  wholePlan: (query: PlanQuery) => stringifyJson(planFor(query)),

  compare: (query: CompareQuery & Window & { status?: StepStatus }) =>
    comparisonView(comparisonFor(query), query.status, query),

  sides: (query: CompareQuery & { step: number }) => {
    const pairing = pairingFor(query);
    const pair = pairing.pairs.find(({ number }) => number === query.step);
    if (!pair) throw noSuchStep(query.step);
    const { before, after } = documentsOf(pair, { ...pairing, mapper: new Mapper(pairing.mappings) });
    return sideBySide(before, after);
  },

  report: (query: CompareQuery & { format: 'json' | 'junit' }) =>
    query.format === 'junit' ? toJUnit(comparisonFor(query)) : stringifyJson(comparisonFor(query), 2),
};

export type ReplayJobs = typeof jobs;

serveJobs(jobs);
