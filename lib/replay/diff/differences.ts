import { stringifyJson } from '../../json/exact';
import type { JsonValue } from '../../json/value';
import type { Difference } from '../report';
import type { Change } from './json-diff';

const EXCERPT_LENGTH = 160;
const LEAD_LENGTH = 40;

function cut(text: string, start: number): string {
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

/** Two long texts are shown from just before the place where they part. */
function startOfInterest({ before, after }: Change): number {
  if (typeof before !== 'string' || typeof after !== 'string' || before === after) return 0;
  let shared = 0;
  while (before[shared] === after[shared]) shared++;
  return shared < EXCERPT_LENGTH - LEAD_LENGTH ? 0 : shared - LEAD_LENGTH;
}

/** A change in words short enough for a report. */
export function differenceOf(change: Change): Difference {
  const start = startOfInterest(change);
  const show = (value: JsonValue | undefined): string | undefined => {
    if (value === undefined) return undefined;
    return typeof value === 'string' ? JSON.stringify(cut(value, start)) : cut(stringifyJson(value), 0);
  };
  return { path: change.path, kind: change.kind, before: show(change.before), after: show(change.after) };
}
