import { canonicalJson } from '../json/canonical';
import type { JsonObject } from '../json/value';
import { INVALID_PARAMS, METHOD_NOT_FOUND, subjectOf } from '../protocol/messages';
import { differenceOf } from '../replay/diff/differences';
import { diffJson } from '../replay/diff/json-diff';
import { type Difference, stepTitle } from '../replay/report';
import { type CallIndex, type Entry, matchedPart } from './call-index';

const SHOWN_DIFFERENCES = 5;
const CLOSELY_COMPARED = 20;

/** The mock has no right answer. It goes out as a JSON-RPC error. */
export class Miss extends Error {
  constructor(
    message: string,
    readonly code: number = INVALID_PARAMS,
    readonly data?: JsonObject,
  ) {
    super(message);
  }
}

export function differencesBetween(recorded: JsonObject, live: JsonObject): Difference[] {
  const differences: Difference[] = [];
  diffJson(recorded, live, (change) => {
    const isSamePlaceholder = change.kind === 'changed' && change.before === change.after;
    if (!isSamePlaceholder) differences.push(differenceOf(change));
  });
  return differences;
}

export function describeDifferences(differences: Difference[]): string {
  const sentences = differences.slice(0, SHOWN_DIFFERENCES).map(({ path, kind, before, after }) => {
    if (kind === 'reordered') return `${path} is in another order`;
    return `${path} was ${before ?? 'absent'} and is ${after ?? 'absent'}`;
  });
  const more = differences.length - sentences.length;
  return sentences.join('; ') + (more > 0 ? `; and ${more} more` : '');
}

function letterPairs(text: string): Set<string> {
  return new Set(Array.from(text.slice(0, 2000), (_letter, index) => text.slice(index, index + 2)));
}

/** The entries whose text is most like `text`, going by the letter pairs that they share. */
function mostAlike(entries: Entry[], text: string, textOf: (entry: Entry) => string): Entry[] {
  const wanted = letterPairs(text);
  const scored = entries.map((entry) => {
    const pairs = letterPairs(textOf(entry));
    const shared = [...pairs].filter((pair) => wanted.has(pair)).length;
    return { entry, likeness: shared / (pairs.size + wanted.size || 1) };
  });
  return scored.sort((a, b) => b.likeness - a.likeness).map(({ entry }) => entry);
}

/** The error for a request that was never recorded. It names the nearest one that was. */
export function missFor(index: CallIndex, method: string, params: JsonObject): Miss {
  const ofMethod = index.entries().filter(({ calls }) => calls[0].method === method);
  const name = subjectOf(params) ?? null;
  const byName = new Map(ofMethod.map((entry) => [entry.calls[0].name, entry]));
  const namesake =
    byName.get(name) ?? mostAlike([...byName.values()], name ?? '', ({ calls }) => calls[0].name ?? '')[0];
  const asked = matchedPart(params);
  const sameName = ofMethod.filter(({ calls }) => calls[0].name === namesake?.calls[0].name);
  const [nearest] = mostAlike(sameName, canonicalJson(asked), (entry) => canonicalJson(index.paramsOf(entry)))
    .slice(0, CLOSELY_COMPARED)
    .map((entry) => ({ call: entry.calls[0], differences: differencesBetween(index.paramsOf(entry), asked) }))
    .sort((a, b) => a.differences.length - b.differences.length);
  if (!nearest) {
    const methods = [...new Set(index.entries().map(({ calls }) => calls[0].method))].join(', ');
    return new Miss(`The recording has no ${method}. It has: ${methods || 'no calls'}.`, METHOD_NOT_FOUND);
  }
  const { call, differences } = nearest;
  return new Miss(
    `The recording has no such call of ${stepTitle({ method, name })}. ` +
      `The nearest is ${stepTitle(call)} at event ${call.seq}, where ${describeDifferences(differences)}.`,
    INVALID_PARAMS,
    {
      nearest: { seq: call.seq, method, name: call.name },
      differences: differences.slice(0, SHOWN_DIFFERENCES).map((difference) => ({ ...difference })),
    },
  );
}
