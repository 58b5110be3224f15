import type { Command } from 'commander';
import { LoupeError } from '@/lib/errors';
import type { Choices } from '@/lib/replay/choices';
import type { Plan } from '@/lib/replay/plan';
import { collect } from '../arguments';
import { readJsonOption } from '../json-option';

export interface StepOptions {
  only?: string[];
  skip?: string[];
  edit?: string[];
}

export function addStepOptions(command: Command): Command {
  return command
    .option('--only <steps>', 'send just these: 3, 2-5, or a tool or method (repeatable)', collect)
    .option('--skip <steps>', 'leave these out (repeatable)', collect)
    .option('--edit <step=json>', "replace a step's arguments (repeatable)", collect);
}

function stepsNamed(plan: Plan, text: string): number[] {
  if (/^[\d-]+(,[\d-]+)+$/.test(text)) return text.split(',').flatMap((part) => stepsNamed(plan, part));
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  const steps = plan.steps.filter(({ number, name, method }) =>
    first === undefined
      ? name === text || method === text
      : number >= Number(first) && number <= Number(last),
  );
  if (steps.length === 0)
    throw new LoupeError(
      'usage',
      `The plan has no step ${text}.`,
      'Add --plan, without this option, to see its steps.',
    );
  return steps.map(({ number }) => number);
}

export async function choicesOf(plan: Plan, { only, skip = [], edit = [] }: StepOptions): Promise<Choices> {
  const edits = [];
  for (const text of edit) {
    const [, step, json] = /^(\d+)=(.+)$/s.exec(text) ?? [];
    if (json === undefined)
      throw new LoupeError(
        'usage',
        `"${text}" is not an edit.`,
        `Write it as STEP=JSON, such as 2='{"id": 7}'.`,
      );
    edits.push({ step: Number(step), value: await readJsonOption('--edit', json) });
  }
  return {
    only: only?.flatMap((text) => stepsNamed(plan, text)),
    skip: skip.flatMap((text) => stepsNamed(plan, text)),
    edits,
  };
}
