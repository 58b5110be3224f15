import { placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { stringifyJson } from '../json/exact';
import { asObject, type JsonObject } from '../json/value';
import { LEGACY_ONLY_METHODS } from './eras';
import { type Plan, type PlanStep, withSources } from './plan';
import { listFieldOf } from './steps';

const READING_METHODS = new Set(['resources/read', 'prompts/get', 'completion/complete']);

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

/** The name under which a step needs consent: its tool's, or its method's when that may do more than read. */
export function toolOf({ method, sent }: PlanStep): string | undefined {
  if (method === 'tools/call') return String(sent.name);
  return READING_METHODS.has(method) || LEGACY_ONLY_METHODS.has(method) || listFieldOf(method)
    ? undefined
    : method;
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
      const isToolSkipped = skipTools.includes(toolOf(step) ?? '');
      const byTool = isToolSkipped ? 'Its tool may not be called.' : leftOut;
      const reason = skipped.has(step.number) ? 'It was left out of the plan.' : byTool;
      return reason ? { ...chosen, skipped: reason } : chosen;
    });
}

/** How often each tool will be called. */
export function toolCallsIn(steps: ChosenStep[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const step of steps) {
    const tool = step.skipped ? undefined : toolOf(step);
    if (tool !== undefined) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  }
  return counts;
}

export function credentialsNeededBy(steps: ChosenStep[]): string[] {
  return [...new Set(steps.flatMap(({ credentials, skipped }) => (skipped ? [] : credentials)))];
}
