import { scalarText } from '../documents';
import { isIdKey } from '../handles/names';
import type { GeneratedIds, Swap } from './generated-ids';
import type { Change } from './json-diff';
import { fitsMasked, hasPlaceholder, piecesOf } from './pieces';
import { fallWithinOwnRuns, type RunWindow } from './timestamps';

const OPAQUE_TOKEN = /^[\w+/=.-]+$/;

/** How two values differ, when it is only in credentials, the times of their own runs, and what may be ids. */
export interface Variation {
  isMasked: boolean;
  hasTimestamp: boolean;
  swaps: Swap[];
}

export interface Runs {
  before: RunWindow;
  after: RunWindow;
  ids: GeneratedIds;
}

type Names = Pick<Swap, 'key' | 'parentKey'>;

/** A word may lead up to the time, as in `backup-1799170000`. */
function areOwnTimes(before: string, after: string, runs: Runs): boolean {
  const lead = /^[A-Za-z]+[_-]/.exec(before)?.[0] ?? '';
  return (
    after.startsWith(lead) && fallWithinOwnRuns(before.slice(lead.length), after.slice(lead.length), runs)
  );
}

function compareWords(before: string, after: string, names: Names, runs: Runs): Variation | undefined {
  const [old, fresh] = [piecesOf(before), piecesOf(after)];
  if (old.length !== fresh.length) return undefined;
  const variation: Variation = { isMasked: false, hasTimestamp: false, swaps: [] };
  const isProse = /\s/.test(before);
  for (const [index, piece] of old.entries()) {
    const other = fresh[index] ?? '';
    if (hasPlaceholder(piece) || hasPlaceholder(other)) variation.isMasked = true;
    else if (piece === other) continue;
    else if (areOwnTimes(piece, other, runs)) variation.hasTimestamp = true;
    else {
      const context = isProse
        ? { key: `${old[index - 4] ?? ''} ${old[index - 2] ?? ''}`, parentKey: '' }
        : names;
      const swap = { before: piece, after: other, isProse, ...context };
      if (index % 2 === 0 || !runs.ids.isCandidate(swap)) return undefined;
      variation.swaps.push(swap);
    }
  }
  return variation;
}

export function variationOf(change: Change, runs: Runs): Variation | undefined {
  const [before, after] = [scalarText(change.before), scalarText(change.after)];
  if (before === undefined || after === undefined) return undefined;
  if ((typeof change.before === 'string') !== (typeof change.after === 'string')) return undefined;
  const [key = '', parentKey = ''] = change.beforePath.filter((part) => typeof part === 'string').reverse();
  const names = key === before ? { key: 'id', parentKey } : { key, parentKey };
  const byWords = compareWords(before, after, names, runs);
  if (byWords) return byWords;
  // One side may hold a secret that was no credential of its own connection.
  if (
    hasPlaceholder(before) !== hasPlaceholder(after) &&
    (fitsMasked(before, after) || fitsMasked(after, before))
  )
    return { isMasked: true, hasTimestamp: false, swaps: [] };
  const whole = { before, after, isProse: false, ...names };
  const isToken =
    isIdKey(key) && !/ur[il]$/i.test(key) && OPAQUE_TOKEN.test(before) && OPAQUE_TOKEN.test(after);
  return isToken && runs.ids.isCandidate(whole)
    ? { isMasked: false, hasTimestamp: false, swaps: [whole] }
    : undefined;
}
