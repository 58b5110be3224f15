import { iterateEvents } from '@/prisma-free-db/events';
import type { FollowedLink } from '../handles/live-handles';
import {
  firstNouns,
  isIdKey,
  isMaking,
  isReading,
  looksGenerated,
  nounsOf,
  UUID,
  wordsOf,
} from '../handles/names';
import type { Recording } from '../recording';
import { piecesOf } from './pieces';

const words = (text: string): Set<string> => new Set(text.split(' '));
const OF_ONE_RUN = words('request req trace span correlation session job run task nonce token cursor handle');
const PARTIES = words(
  'customer client user account owner member person author assignee tenant org organization vendor ' +
    'buyer seller payer payee recipient sender patient employee supplier merchant team company',
);
const DIGESTS = words('hash sha md checksum digest fingerprint');

/** One word or value that stands where another stood. */
export interface Swap {
  before: string;
  after: string;
  /** The field's key, or the words before it in prose. */
  key: string;
  parentKey: string;
  isProse: boolean;
}

export interface SwapSite {
  step: number;
  method: string;
  name: string | null;
}

function haveOneForm({ before, after }: Swap): boolean {
  const prefixOf = (id: string): string | undefined => /^[a-z]*[g-z][a-z]*(?=[_-])/.exec(id)?.[0];
  const [first, second] = [prefixOf(before), prefixOf(after)];
  if (first && second && first !== second) return false;
  if (looksGenerated(before) && looksGenerated(after)) return Math.abs(before.length - after.length) <= 2;
  // Now and then a short random id is all letters, or all digits.
  return (looksGenerated(before) || looksGenerated(after)) && before.length === after.length;
}

/** Whether this call could have made the id, as opposed to pointing at something that was already there. */
function mayBeMadeHere(swap: Swap, { method, name }: SwapSite, isHandle: boolean): boolean {
  const { key, parentKey, isProse } = swap;
  const isLookup = isReading(method, name);
  const own = nounsOf(name ?? '');
  const nouns = firstNouns(key, parentKey);
  const subject = nouns.length > 0 ? nouns : own;
  const isOwn = (noun: string): boolean => own.includes(noun);
  if (wordsOf(key).some((word) => OF_ONE_RUN.has(word))) return true;
  if (subject.some((noun) => PARTIES.has(noun) && (isLookup || !isOwn(noun)))) return false;
  if (isHandle) return true;
  if (wordsOf(`${key} ${name}`).some((word) => DIGESTS.has(word))) return false;
  if (isIdKey(name ?? '') && nouns.length === 0 && own.length === 0) return true;
  if (isLookup) return !isProse && isIdKey(key) && (own.length === 0 || subject.some(isOwn));
  return isIdKey(key) || UUID.test(swap.before) || isMaking(name) || nouns.some(isOwn);
}

function pairKey({ before, after }: { before: string; after: string }): string {
  return `${before}\n${after}`;
}

/** Which of `ids` a trace's messages hold. */
function idsIn(
  { store, trace }: Recording,
  ids: Map<string, unknown>,
): { anywhere: Set<string>; sent: Set<string> } {
  const found = { anywhere: new Set<string>(), sent: new Set<string>() };
  if (ids.size === 0) return found;
  for (const { kind, raw, direction } of iterateEvents(store, trace.id)) {
    if (kind !== 'message' || !raw) continue;
    const text = raw.replace(/\\[nrt]/g, ' ');
    for (const word of [...(text.match(/\w[\w-]{5,}/g) ?? []), ...(text.match(/[\w+/=.-]{16,}/g) ?? [])]) {
      if (!ids.has(word)) continue;
      found.anywhere.add(word);
      if (direction === 'to-server') found.sent.add(word);
    }
  }
  return found;
}

/**
 * Decides which swapped ids are only generated anew. It is first told of every swap in the two runs, since an id must
 * be new to its run, and have one partner throughout.
 */
export class GeneratedIds {
  /** For each pair that the rerun followed as a handle, the step that gave it. */
  readonly #handles = new Map<string, number>();
  readonly #made = new Set<string>();
  readonly #forward = new Map<string, Set<string>>();
  readonly #backward = new Map<string, Set<string>>();
  #oldInAfter = { anywhere: new Set<string>(), sent: new Set<string>() };
  #newInBefore = new Set<string>();

  constructor(links: FollowedLink[]) {
    for (const { recorded, live, fromStep } of links) {
      const livePieces = piecesOf(live);
      this.#handles.set(pairKey({ before: recorded, after: live }), fromStep);
      for (const [index, before] of piecesOf(recorded).entries())
        this.#handles.set(pairKey({ before, after: livePieces[index] ?? '' }), fromStep);
    }
  }

  /** Whether it could be a generated id at all. */
  isCandidate(swap: Swap): boolean {
    if (haveOneForm(swap)) return true;
    const isBareNumber = /^\d+$/.test(swap.before);
    const isNamed = swap.isProse || isIdKey(swap.key) || nounsOf(swap.key).length === 0;
    return this.#handles.has(pairKey(swap)) && (!isBareNumber || isNamed);
  }

  observe(swap: Swap, site: SwapSite): void {
    const isHandle = this.#handles.get(pairKey(swap)) === site.step;
    const isRandom = haveOneForm(swap);
    // A counter's id counts only where a call made it, and a later call used it.
    const mayCount = isRandom || (isHandle && !isReading(site.method, site.name));
    if (mayCount && mayBeMadeHere(swap, site, isHandle)) this.#made.add(pairKey(swap));
    if (!isRandom) return;
    this.#forward.set(swap.before, (this.#forward.get(swap.before) ?? new Set()).add(swap.after));
    this.#backward.set(swap.after, (this.#backward.get(swap.after) ?? new Set()).add(swap.before));
  }

  /** Ends the observing. */
  settle(before: Recording, after: Recording): void {
    this.#oldInAfter = idsIn(after, this.#forward);
    this.#newInBefore = idsIn(before, this.#backward).anywhere;
  }

  /** Why the swap is a real change, or nothing if it is not one. */
  objectionTo(swap: Swap): string | undefined {
    const { before, after } = swap;
    if (!this.#made.has(pairKey(swap))) return 'this id names something that the run did not make';
    if ((this.#forward.get(before)?.size ?? 0) > 1 || (this.#backward.get(after)?.size ?? 0) > 1)
      return 'the ids do not map one to one';
    // Prose in a request is sent as recorded, so it may mention the old handle.
    const isMentioned = this.#handles.has(pairKey(swap)) && this.#oldInAfter.sent.has(before);
    const isOld = this.#newInBefore.has(after) || (this.#oldInAfter.anywhere.has(before) && !isMentioned);
    return isOld ? 'the id is in both runs, so it was not generated anew' : undefined;
  }
}
