import { LoupeError } from '../errors';
import { excerpt } from '../format';
import { stringifyJson, tryParseJson } from '../json/exact';
import { asObject, isJsonObject, type JsonValue, valueAt } from '../json/value';
import {
  type Choices,
  type ChosenStep,
  chooseSteps,
  credentialsNeededBy,
  editablePart,
  toolCallsIn,
  toolOf,
} from './choices';
import { unfoldJson } from './documents';
import type { Link } from './handles/links';
import type { Mapping } from './mappings';
import { type Plan, rootsOf } from './plan';
import type { Comparison, ComparisonSummary, StepReport, StepStatus } from './report';
import { listFieldOf } from './steps';

// The windows and summaries that the page gets of a plan and of a comparison.

const MAX_SHOWN_CHARACTERS = 2_000_000;

/** A plan as the page has changed it. Edits are text, which keeps their numbers' digits across threads. */
export interface PlanQuery extends Omit<Choices, 'edits' | 'only'> {
  traceId: string;
  /** Just the call at this event. */
  seq?: number;
  mappings: Mapping[];
  edits: Array<{ step: number; text: string }>;
}

export interface Window {
  start: number;
  count: number;
}

export interface PlanRow
  extends Pick<ChosenStep, 'number' | 'seq' | 'method' | 'name' | 'skipped' | 'isEdited'> {
  preview: string;
  /** The steps that it takes handles from. */
  sources: number[];
}

export interface PlanView {
  start: number;
  rows: PlanRow[];
  total: number;
  /** The number of its last step. A trace that is still being written may get more. */
  lastStep: number;
  /** The row to open on: a list request has nothing to show. */
  firstCall: number;
  toSend: number;
  /** Every tool in the plan, and how often it will be called. */
  tools: Array<{ name: string; calls: number }>;
  roots: string[];
  credentials: string[];
}

export interface StepView extends PlanRow {
  /** What can be edited, or nothing when it is too large to show. */
  text?: string;
  links: Link[];
  credentials: string[];
  answers: string[];
}

export interface ComparisonView extends ComparisonSummary {
  start: number;
  rows: StepReport[];
  total: number;
  /** The row of the first step that needs a look, or else of the last. */
  firstFault: number;
}

export function stepsFor(plan: Plan, { seq, edits, ...choices }: PlanQuery): ChosenStep[] {
  const only =
    seq === undefined ? undefined : plan.steps.filter((step) => step.seq === seq).map(({ number }) => number);
  if (only?.length === 0)
    throw new LoupeError(
      'not-found',
      `Event ${seq} starts no call that can be rerun by itself.`,
      'Replay the whole trace.',
    );
  const parsed = edits.map(({ step, text }) => {
    const value = asObject(tryParseJson(text));
    if (!value)
      throw new LoupeError(
        'invalid-input',
        `The edit of step ${step} is not a JSON object.`,
        'Correct it, or revert it.',
      );
    return { step, value };
  });
  return chooseSteps(plan, { ...choices, only, edits: parsed });
}

function rowOf(step: ChosenStep): PlanRow {
  const { number, seq, method, name, skipped, isEdited, links } = step;
  const sources = [...new Set(links.flatMap((link) => link.sources.map((source) => source.step)))];
  const preview = excerpt(stringifyJson(editablePart(step)), 200);
  return { number, seq, method, name, skipped, isEdited, sources, preview: preview === '{}' ? '' : preview };
}

export function planView(plan: Plan, steps: ChosenStep[], { start, count }: Window): PlanView {
  const calls = toolCallsIn(steps);
  const names = new Set(steps.flatMap((step) => toolOf(step) ?? []));
  return {
    start,
    rows: steps.slice(start, start + count).map(rowOf),
    total: steps.length,
    lastStep: steps.at(-1)?.number ?? 0,
    firstCall: Math.max(
      0,
      steps.findIndex(({ method }) => !listFieldOf(method)),
    ),
    toSend: steps.filter(({ skipped }) => !skipped).length,
    tools: [...names].map((name) => ({ name, calls: calls.get(name) ?? 0 })),
    roots: rootsOf(plan),
    credentials: credentialsNeededBy(steps),
  };
}

export function stepView(step: ChosenStep): StepView {
  const text = stringifyJson(editablePart(step), 2);
  return {
    ...rowOf(step),
    text: text.length > MAX_SHOWN_CHARACTERS ? undefined : text,
    links: step.links.slice(0, 100),
    credentials: step.credentials,
    answers: step.questions.map(
      ({ method, response }) => `${method}: ${excerpt(stringifyJson(response ?? null), 300)}`,
    ),
  };
}

export function comparisonView(
  { steps, ...summary }: Comparison,
  status: StepStatus | undefined,
  { start, count }: Window,
): ComparisonView {
  const shown = status ? steps.filter((step) => step.status === status) : steps;
  const firstFault = shown.findIndex((step) => step.status !== 'same' && step.status !== 'skipped');
  return {
    ...summary,
    start,
    rows: shown.slice(start, start + count),
    total: shown.length,
    firstFault: firstFault === -1 ? shown.length - 1 : firstFault,
  };
}

/** Key order does not count, so it is not shown as a difference either. */
function inOrderOf(model: JsonValue | undefined, value: JsonValue | undefined): JsonValue | undefined {
  if (Array.isArray(value) && Array.isArray(model))
    return value.map((item, index) => inOrderOf(model[index] ?? model[0], item) ?? null);
  if (!isJsonObject(value) || !isJsonObject(model)) return value;
  const keys = new Set([...Object.keys(model), ...Object.keys(value)]);
  return Object.fromEntries(
    [...keys].map((key) => [key, inOrderOf(valueAt(model, key), valueAt(value, key))]),
  );
}

export function sideBySide(
  before: JsonValue,
  after: JsonValue,
): { before: string; after: string; isCut: boolean } {
  const left = unfoldJson(before);
  const [first, second] = [stringifyJson(left, 2), stringifyJson(inOrderOf(left, unfoldJson(after)), 2)];
  return {
    before: first.slice(0, MAX_SHOWN_CHARACTERS),
    after: second.slice(0, MAX_SHOWN_CHARACTERS),
    isCut: Math.max(first.length, second.length) > MAX_SHOWN_CHARACTERS,
  };
}
