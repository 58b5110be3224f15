import type { CallStatus } from '@/prisma-free-db/calls';
import { placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { formatCount } from '../format';
import { stringifyJson } from '../json/exact';
import { asArray, asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { subjectOf } from '../protocol/messages';
import type { Question } from './beats';
import { findLinks, type Link, type LinkableStep } from './handles/links';
import { idsInside } from './handles/names';
import { Mapper, type Mapping } from './mappings';
import type { Recording } from './recording';
import { answerOf, isAnswered, lastCallOf, listFieldOf, type Step, stepsOf } from './steps';

const MAX_STEPS = 200_000;
// These list definitions, whose examples and defaults are nobody's handles.
const DEFINITION_LISTS = new Set(['tools/list', 'prompts/list', 'resources/templates/list']);

export interface PlanStep extends LinkableStep {
  /** Its first request in the trace. */
  seq: number;
  /** The recorded params, with the answers to `questions` under `inputResponses`. */
  sent: JsonObject;
  questions: Question[];
  recordedStatus: CallStatus;
  /** The `task` param of a 2025-11-25 call. */
  task?: JsonValue;
  /** For a list that the client did not read to its end: how many pages it read. */
  pageLimit?: number;
  links: Link[];
  /** The masked credentials that it needs. */
  credentials: string[];
  /** Why it is left out unless the user asks for it. */
  leftOut?: string;
}

/** All that a rerun needs of a recording. It is plain JSON, so that a worker can make it. */
export interface Plan {
  traceId: string;
  isModern: boolean;
  /** A server may offer other tools to a client that declares less, so the rerun declares the same. */
  clientCapabilities?: JsonObject;
  mappings: Mapping[];
  steps: PlanStep[];
  /** What the server asked outside of any one call. */
  looseQuestions: Question[];
  /** The recorded answer to `roots/list`. */
  roots?: JsonValue;
  /** The first step that was sent after the server had its roots. */
  rootsBeforeStep?: number;
}

function reasonToLeaveOut(status: CallStatus, params: JsonObject, method: string): string | undefined {
  if (status === 'cancelled') return 'It was cancelled in the recording.';
  if (!isAnswered(status)) return 'The recording has no answer to compare with.';
  const hasForeignCursor = listFieldOf(method) && params.cursor != null && status === 'ok';
  return hasForeignCursor ? 'Its cursor comes from outside the trace, so it has no live value.' : undefined;
}

function planStep(recording: Recording, step: Step, mapper: Mapper): PlanStep {
  const [call] = step.calls;
  const request = recording.request(call);
  const questions = recording
    .questions(call)
    .map((question) => ({ ...question, params: mapper.value(question.params) }));
  const responses = questions.map(({ response }) => response ?? null);
  const params = recording.params(call, request);
  const sent = mapper.value(responses.length > 0 ? { ...params, inputResponses: responses } : params);
  const { status } = lastCallOf(step);
  const stoppedEarly = listFieldOf(call.method) && valueAt(answerOf(recording, step)?.result, 'nextCursor');
  return {
    number: step.number,
    seq: call.seq,
    method: call.method,
    name: subjectOf(sent) ?? null,
    sent,
    questions,
    recordedStatus: status,
    task: valueAt(request, 'params', 'task'),
    pageLimit: stoppedEarly ? step.calls.length : undefined,
    links: [],
    credentials: placeholdersIn(stringifyJson(sent)),
    leftOut: reasonToLeaveOut(status, sent, call.method),
  };
}

export function planRerun(
  recording: Recording,
  mappings: Mapping[] = [],
  recorded: Step[] = stepsOf(recording),
): Plan {
  if (recorded.length > MAX_STEPS)
    throw new LoupeError(
      'limit',
      `The trace has ${formatCount(recorded.length)} steps, and the limit is ${formatCount(MAX_STEPS)}.`,
      'Record a shorter session.',
    );
  const mapper = new Mapper(mappings);
  const steps = recorded.map((step) => planStep(recording, step, mapper));
  const resultOf = ({ number, method }: LinkableStep): JsonValue | undefined => {
    const step = recorded[number - 1];
    if (!step || DEFINITION_LISTS.has(method) || lastCallOf(step).status !== 'ok') return undefined;
    return mapper.value(answerOf(recording, step)?.result ?? null);
  };
  const links = findLinks(steps, resultOf, new Set(mappings.flatMap(({ to }) => [to, ...idsInside(to)])));
  for (const [index, step] of steps.entries()) step.links = links[index] ?? [];

  const loose = recording.looseQuestions();
  const isRoots = ({ method, response }: Question): boolean =>
    method === 'roots/list' && response !== undefined;
  const askedUpFront = loose.find(isRoots);
  const roots = (askedUpFront ?? steps.flatMap(({ questions }) => questions).find(isRoots))?.response;
  return {
    traceId: recording.trace.id,
    isModern: recording.isModern,
    clientCapabilities: recording.greeting().clientCapabilities,
    mappings,
    steps,
    looseQuestions: loose.map(({ key, method, params, response }) => ({
      key,
      method,
      params: mapper.value(params),
      response: response && mapper.value(response),
    })),
    roots: roots && mapper.value(roots),
    rootsBeforeStep:
      askedUpFront && recorded.find(({ calls }) => calls[0].startedAt > askedUpFront.at)?.number,
  };
}

/** The folders that the recorded client offered to its server. */
export function rootsOf(plan: Plan): string[] {
  return (asArray(valueAt(plan.roots, 'roots')) ?? []).flatMap((root) => asString(asObject(root)?.uri) ?? []);
}

/** These steps, and the earlier ones that they take handles from. */
export function withSources(plan: Plan, numbers: number[]): Set<number> {
  const needed = new Set(numbers);
  for (const number of needed)
    for (const { sources } of plan.steps[number - 1]?.links ?? [])
      for (const { step } of sources) needed.add(step);
  return needed;
}
