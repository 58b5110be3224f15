import { canonicalJson } from '../json/canonical';
import type { JsonObject } from '../json/value';
import { subjectOf } from '../protocol/messages';
import { Queues } from './diff/align-items';
import { skeletonOf } from './diff/pieces';
import { LEGACY_ONLY_METHODS } from './eras';
import { type FollowedLink, LiveHandles, soughtHandles } from './handles/live-handles';
import type { Mapping } from './mappings';
import { type PlanStep, planRerun } from './plan';
import type { Recording } from './recording';
import { readRerunLog, type StepLog } from './rerun-log';
import { answerOf, type Step, stepsOf } from './steps';

/** A step of one run, and the one that stands for it in the other. */
export interface Pair {
  number: number;
  before?: Step;
  after?: Step;
  links: FollowedLink[];
  /** What the rerun noted of it. */
  log?: StepLog;
  /** Both requests, where they are not the same. */
  requests?: { before: JsonObject; after: JsonObject };
}

export function pairByLog(before: Recording, after: Recording, logs: StepLog[]): Pair[] {
  const recorded = stepsOf(before);
  const live = new Map(stepsOf(after).map((step) => [step.calls[0].seq, step]));
  return logs.map((log) => ({
    number: log.step,
    before: recorded[log.step - 1],
    after: live.get(log.seq ?? 0),
    links: log.links ?? [],
    log,
  }));
}

/** No arguments and empty arguments are one request. */
function requestKey(method: string, params: JsonObject): string {
  const { inputResponses: _responses, _meta, cursor: _cursor, ...rest } = params;
  return method + canonicalJson({ ...rest, arguments: rest.arguments ?? {} });
}

// From the closest likeness down: the same request, the same but for ids and times, and the same tool.
const LIKENESSES: Array<(method: string, params: JsonObject) => string> = [
  requestKey,
  (method, params) => skeletonOf(requestKey(method, params)),
  (method, params) => `${method} ${subjectOf(params)}`,
];

/** Pairs the calls of any two traces by what they asked, with the second one's handles in place of the first one's. */
function pairByCall(before: Recording, after: Recording, mappings: Mapping[]): Pair[] {
  const isComparable = ({ calls }: Step): boolean =>
    before.isModern === after.isModern || !LEGACY_ONLY_METHODS.has(calls[0].method);
  const recorded = stepsOf(before);
  const plan = planRerun(before, mappings, recorded);
  const handles = new LiveHandles(soughtHandles(plan.steps));
  const pairs: Pair[] = recorded.map((step) => ({ number: step.number, before: step, links: [] }));
  const free = new Set(stepsOf(after).filter(isComparable));

  const tryToPair = (pair: Pair, step: PlanStep, take: (params: JsonObject) => Step | undefined): void => {
    const substitution = handles.substitute(step.sent, step.links);
    const { sent, links } = 'obstacle' in substitution ? { sent: step.sent, links: [] } : substitution;
    const partner = take(sent);
    if (!partner) return;
    free.delete(partner);
    Object.assign(pair, { after: partner, links });
    if (handles.isSource(step.number)) handles.learn(step.number, answerOf(after, partner)?.result);
    const params = after.params(partner.calls[0]);
    if (requestKey('', sent) !== requestKey('', params))
      pair.requests = { before: { ...sent, inputResponses: undefined }, after: params };
  };

  for (const likeness of LIKENESSES) {
    const queues = new Queues<Step>();
    for (const step of free) queues.add(likeness(step.calls[0].method, after.params(step.calls[0])), step);
    for (const [index, step] of plan.steps.entries()) {
      const pair = pairs[index];
      if (pair && !pair.after && free.size > 0)
        tryToPair(pair, step, (params) => queues.take(likeness(step.method, params)));
    }
  }
  const added = [...free].map((step, index) => ({
    number: recorded.length + index + 1,
    after: step,
    links: [],
  }));
  return [...pairs.filter((pair) => pair.before && isComparable(pair.before)), ...added];
}

/** A rerun knows which call stood for which step of its own recording. Any other two traces are paired by call. */
export function pairRuns(
  before: Recording,
  after: Recording,
  mappings: Mapping[],
): { pairs: Pair[]; mappings: Mapping[] } {
  const log =
    after.trace.parentId === before.trace.id ? readRerunLog(after.store, after.trace.id) : undefined;
  if (!log) return { pairs: pairByCall(before, after, mappings), mappings };
  return { pairs: pairByLog(before, after, log.steps), mappings: [...log.mappings, ...mappings] };
}
