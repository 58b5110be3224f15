import { countResult, countText } from '../cost/count';
import type { JsonObject } from '../json/value';
import { describeRpcError } from '../protocol/messages';
import { STATUS_LABELS } from '../traces/call-status';
import { comparable } from './diff/comparable';
import { differenceOf } from './diff/differences';
import { type IgnoreRule, ignoredBy } from './diff/ignore-rules';
import { type Change, diffJson } from './diff/json-diff';
import { type Runs, type Variation, variationOf } from './diff/variation';
import type { Mapper } from './mappings';
import type { Pair } from './pairing';
import type { Answer, Recording } from './recording';
import type { Difference, StepReport } from './report';
import { answerOf, durationOf, isAnswered, lastCallOf, listFieldOf, type Step } from './steps';

const MAX_LISTED = 50;

export interface Context {
  before: Recording;
  after: Recording;
  mapper: Mapper;
  rules: IgnoreRule[];
  runs: Runs;
}

export type Judge = (variation: Variation) => Pick<Difference, 'excuse' | 'note'>;

interface Documents {
  before: JsonObject;
  after: JsonObject;
  answers: { before?: Answer; after?: Answer };
}

/** The two sides of a pair as they are compared. Requests that differ are under `request`. */
export function documentsOf(pair: Pair, context: Pick<Context, 'before' | 'after' | 'mapper'>): Documents {
  const isAcrossEras = context.before.isModern !== context.after.isModern;
  const answers = {
    before: pair.before && answerOf(context.before, pair.before),
    after: pair.after && answerOf(context.after, pair.after),
  };
  const before = context.mapper.value(comparable(answers.before ?? {}, isAcrossEras));
  const after = comparable(answers.after ?? {}, isAcrossEras);
  if (!pair.requests) return { before, after, answers };
  return {
    before: { request: pair.requests.before, ...before },
    after: { request: pair.requests.after, ...after },
    answers,
  };
}

function whyUnanswered(step: Step): string {
  const { summary, status } = lastCallOf(step);
  return summary ?? `${STATUS_LABELS[status]}.`;
}

/** How a pair ends when there are not two answers to compare. */
function verdictWithoutDiff({ before, after, log }: Pair): Pick<StepReport, 'status' | 'reason'> | undefined {
  if (log?.skipped) return { status: 'skipped', reason: log.skipped };
  if (log?.failure) return { status: 'failed', reason: log.failure };
  if (!before || !after) {
    const reason = `Only the ${before ? 'first' : 'second'} trace has this call.`;
    // Clients list when they please, which says nothing about the server.
    return { status: listFieldOf((before ?? after)?.calls[0].method ?? '') ? 'skipped' : 'changed', reason };
  }
  const [was, is] = [lastCallOf(before).status, lastCallOf(after).status];
  if (isAnswered(is))
    return isAnswered(was)
      ? undefined
      : { status: 'changed', reason: 'It had no answer before, and has one now.' };
  if (!log && !isAnswered(was)) return { status: 'skipped', reason: 'Neither trace has an answer to it.' };
  return { status: is === 'failed' ? 'failed' : 'unknown', reason: whyUnanswered(after) };
}

function tokensOf(answer: Answer | undefined): number {
  return answer?.error === undefined
    ? countResult(answer?.result)
    : countText(describeRpcError(answer.error));
}

function addDifferences(report: StepReport, documents: Documents, context: Context, judge: Judge): void {
  const rules = context.rules.filter(({ subject }) =>
    [undefined, report.name, report.method].includes(subject),
  );
  const isIgnored = ignoredBy(rules, documents.before, documents.after);
  const excused: Difference[] = [];
  const onChange = (change: Change): void => {
    // A definition may name the old value as an example, which no mapping changes.
    const isOnlyMapped =
      typeof change.after === 'string' &&
      change.after !== change.before &&
      context.mapper.text(change.after) === change.before;
    if (isOnlyMapped && listFieldOf(report.method)) return;
    const variation = variationOf(change, context.runs);
    const verdict = isIgnored(change) ? { excuse: 'ignored' as const } : variation && judge(variation);
    const isListed = verdict?.excuse
      ? ++report.excusedCount <= MAX_LISTED
      : ++report.changeCount <= MAX_LISTED;
    if (isListed)
      (verdict?.excuse ? excused : report.differences).push({ ...differenceOf(change), ...verdict });
  };
  const { before, after } = documents;
  // An error in place of a result is one change, and not the loss of each field.
  const hasTurned =
    (documents.answers.before?.error === undefined) !== (documents.answers.after?.error === undefined);
  if (hasTurned) diffJson({ error: before.error }, { error: after.error }, onChange);
  else diffJson(before, after, onChange, listFieldOf(report.method));
  report.differences.push(...excused);
}

export function compareStep(pair: Pair, context: Context, judge: Judge): StepReport {
  const { before, after, log } = pair;
  const call = (before ?? after)?.calls[0];
  const report: StepReport = {
    step: pair.number,
    method: call?.method ?? '',
    name: call?.name ?? null,
    status: 'same',
    isBlocked: log?.isBlocked,
    isEdited: log?.isEdited,
    seq: { before: before?.calls[0].seq, after: after?.calls[0].seq },
    differences: [],
    changeCount: 0,
    excusedCount: 0,
    links: pair.links,
    latencyMs: { before: before && durationOf(before), after: after && durationOf(after) },
    tokens: {},
  };
  const verdict = verdictWithoutDiff(pair);
  if (verdict || !before || !after) return { ...report, ...verdict };

  const documents = documentsOf(pair, context);
  addDifferences(report, documents, context, judge);
  const tokens = tokensOf(documents.answers.after);
  const isUntouched = report.differences.length === 0;
  report.tokens = { before: isUntouched ? tokens : tokensOf(documents.answers.before), after: tokens };
  if (lastCallOf(before).status === 'ok' && lastCallOf(after).status !== 'ok')
    return { ...report, status: 'failed', reason: `It now ends in an error: ${whyUnanswered(after)}` };
  return report.changeCount > 0 ? { ...report, status: 'changed' } : report;
}
