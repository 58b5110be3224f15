import { placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { stringifyJson } from '../json/exact';
import { asObject, type JsonObject } from '../json/value';
import { type Plan, type PlanStep, withSources } from './plan';

/** What the user changed in a plan. Steps are named by their numbers. */
export interface Choices {
  /** Just these, and the steps that they take handles from. */
  only?: number[];
  skip?: number[];
  skipTools?: string[];
  /** Sent although the plan leaves them out. */
  include?: number[];
  /** New arguments, or new params for a method that takes no arguments. */
  edits?: Array<{ step: number; value: JsonObject }>;
}

export interface ChosenStep extends PlanStep {
  /** Why it will not be sent. */
  skipped?: string;
  isEdited?: boolean;
}

function takesArguments({ method }: PlanStep): boolean {
  return method === 'tools/call' || method === 'prompts/get';
}

/** The part of a step that the user may edit. The tool is not, since consent is given for it. */
export function editablePart(step: PlanStep): JsonObject {
  const { inputResponses: _responses, ...params } = step.sent;
  return takesArguments(step) ? (asObject(params.arguments) ?? {}) : params;
}

function edited(step: PlanStep, value: JsonObject): ChosenStep {
  const { inputResponses } = step.sent;
  const sent = takesArguments(step) ? { ...step.sent, arguments: value } : { ...value, inputResponses };
  return { ...step, isEdited: true, sent, credentials: placeholdersIn(stringifyJson(sent)) };
}

export function chooseSteps(
  plan: Plan,
  { only, skip = [], skipTools = [], include = [], edits = [] }: Choices,
): ChosenStep[] {
  const unknown = [...(only ?? []), ...skip, ...edits.map(({ step }) => step)].find(
    (number) => !plan.steps[number - 1],
  );
  if (unknown !== undefined)
    throw new LoupeError(
      'usage',
      `There is no step ${unknown}.`,
      `The plan has steps 1 to ${plan.steps.length}.`,
    );
  const wanted = only && withSources(plan, only);
  const [skipped, included] = [new Set(skip), new Set([...include, ...(only ?? [])])];
  const values = new Map(edits.map(({ step, value }) => [step, value]));
  return plan.steps
    .filter(({ number }) => !wanted || wanted.has(number))
    .map((step) => {
      const value = values.get(step.number);
      const chosen = value ? edited(step, value) : step;
      const leftOut = included.has(step.number) ? undefined : step.leftOut;
      const isSkipped =
        skipped.has(step.number) || (step.method === 'tools/call' && skipTools.includes(step.name ?? ''));
      const reason = isSkipped ? 'It was left out of the plan.' : leftOut;
      return reason ? { ...chosen, skipped: reason } : chosen;
    });
}

/** How often each tool will be called. */
export function toolCallsIn(steps: ChosenStep[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { method, name, skipped } of steps)
    if (method === 'tools/call' && !skipped) counts.set(name ?? '', (counts.get(name ?? '') ?? 0) + 1);
  return counts;
}

export function credentialsNeededBy(steps: ChosenStep[]): string[] {
  return [...new Set(steps.flatMap(({ credentials, skipped }) => (skipped ? [] : credentials)))];
}
