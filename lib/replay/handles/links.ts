import { canonicalJson } from '../../json/canonical';
import type { JsonObject, JsonValue } from '../../json/value';
import { hasPlaceholder } from '../diff/pieces';
import { formatPath, mapLeaves, type Path, scalarText } from '../documents';
import { AnswerIndex, type Locator } from './answer-index';
import { firstNouns, idsAround, isIdKey, looksGenerated, nounsOf } from './names';
import { type Sighting, sightingsIn } from './sightings';

const MAX_HANDLE_LENGTH = 4096;
const MAX_SOURCES = 8;
// A server may hand these out, but as often they are the user's own words.
const NAMING_KEY = /name$|path$/i;

export interface Source extends Locator {
  step: number;
  /** Where the step's answer held it. */
  path: string;
}

/** A value in a request that an earlier answer gave. */
export interface Link {
  /** Where the request holds it. */
  path: string;
  recorded: string;
  sources: Source[];
  /** It is part of a longer value, or the match may be chance, as with 1. It is then checked, and never replaced. */
  isDoubtful: boolean;
}

export interface LinkableStep {
  number: number;
  method: string;
  name: string | null;
  /** What the client sent: its params, and its answers to questions. */
  sent: JsonObject;
}

interface Use {
  value: string;
  path: string;
  key: string;
  nouns: string[];
  /** It is only a part of the value at `path`, or a key on the way there. */
  isPart?: boolean;
}

interface Candidate {
  source: Source;
  key: string;
  nouns: string[];
  isInList: boolean;
  isProse: boolean;
  isPart: boolean;
  /** The same call giving the same value again is the same source. */
  origin: string;
}

/** The name of a tool or prompt is never a handle. */
function mayHoldHandle(path: Path): boolean {
  return path.length > 1 || path[0] !== 'name';
}

function usesIn({ sent, name }: LinkableStep): Use[] {
  const uses: Use[] = [];
  mapLeaves(sent, (leaf, path) => {
    if (!mayHoldHandle(path)) return leaf;
    const value = scalarText(leaf) ?? '';
    const [key = '', parentKey = ''] = path.filter((part) => typeof part === 'string').reverse();
    const nouns = firstNouns(key, parentKey, name ?? '');
    const use = { value, path: formatPath(path), key, nouns };
    if (value && value.length <= MAX_HANDLE_LENGTH && !hasPlaceholder(value)) uses.push(use);
    for (const id of idsAround(value, path)) uses.push({ ...use, value: id, isPart: true });
    return leaf;
  });
  return uses;
}

function areRelated(use: Use, { nouns }: { nouns: string[] }): boolean {
  return use.nouns.length === 0 || nouns.length === 0 || use.nouns.some((noun) => nouns.includes(noun));
}

/** Whether a plain value, such as `7` or `ORD-1001`, is an id both where it was given and where it is used. */
function isIdAtBothEnds(use: Use, candidate: Candidate): boolean {
  const isCode = /\d/.test(use.value) && /[a-z]/i.test(use.value);
  const sharesNoun = use.nouns.some((noun) => nounsOf(candidate.key).includes(noun));
  if (candidate.isProse)
    return isIdKey(use.key) ? isCode || sharesNoun || isIdKey(candidate.key) : isCode && sharesNoun;
  if (isIdKey(candidate.key))
    return isIdKey(use.key) || isCode || nounsOf(use.key).some((noun) => candidate.nouns.includes(noun));
  const isWholeBlock = candidate.key === 'text' && !candidate.isInList;
  return isIdKey(use.key) && (isCode || isWholeBlock || sharesNoun);
}

function narrow(candidates: Candidate[], keep: (candidate: Candidate) => boolean): Candidate[] {
  return candidates.some(keep) ? candidates.filter(keep) : candidates;
}

/** Two paths that share a folder are no link, and a number in an address must be named for the same thing. */
function mayGive(use: Use, { isPart, nouns }: Candidate): boolean {
  if (!isPart) return true;
  return !use.isPart && (looksGenerated(use.value) || use.nouns.some((noun) => nouns.includes(noun)));
}

function linkFor(use: Use, known: Candidate[]): Link | undefined {
  const all = known.filter((candidate) => mayGive(use, candidate));
  const link = (candidates: Candidate[], isDoubtful: boolean): Link | undefined =>
    candidates.length === 0
      ? undefined
      : { path: use.path, recorded: use.value, sources: candidates.map(({ source }) => source), isDoubtful };
  if (looksGenerated(use.value))
    return link(
      all.filter(({ source }) => source.step === all[0]?.source.step),
      use.isPart === true,
    );
  const ids = all.filter((candidate) => isIdAtBothEnds(use, candidate));
  if (ids.length === 0)
    return link(
      all.filter(({ key, isInList }) => NAMING_KEY.test(use.key) && key === use.key && !isInList),
      true,
    );
  const related = narrow(ids, (candidate) => areRelated(use, candidate));
  const best = narrow(related, ({ isInList }) => !isInList);
  const isBareNumber = /^\d+$/.test(use.value);
  const isCrowded = new Set(best.map(({ source }) => source.step)).size >= MAX_SOURCES;
  return link(best, isCrowded || (isBareNumber && !best.some((candidate) => areRelated(use, candidate))));
}

/** Follows a recording in order, and finds the values that its requests took from earlier answers. */
class LinkFinder {
  readonly #candidates = new Map<string, Candidate[]>();
  /** Values that the client was the first to say. A bare number is not among them, since many things share one. */
  readonly #own = new Set<string>();

  constructor(private readonly lastUses: Map<string, number>) {}

  linksOf(uses: Use[]): Link[] {
    const links: Link[] = [];
    const wholes = new Map<string, string>();
    for (const use of uses) {
      const candidates = this.#candidates.get(use.value);
      if (!candidates && looksGenerated(use.value)) this.#own.add(use.value);
      const link = candidates && !wholes.get(use.path)?.includes(use.value) && linkFor(use, candidates);
      if (!link) continue;
      links.push(link);
      if (!use.isPart) wholes.set(use.path, use.value);
    }
    return links;
  }

  learn(step: LinkableStep, uses: Use[], result: JsonValue | undefined): void {
    if (result === undefined) return;
    for (const { value } of uses) if (!this.#candidates.has(value) && /\D/.test(value)) this.#own.add(value);
    let index: AnswerIndex | undefined;
    let usesByValue: Map<string, Use> | undefined;
    for (const sighting of sightingsIn(result)) {
      if (!this.#isWanted(sighting, step.number)) continue;
      const { value, key, parentKey, isInList, prose, isPart = false } = sighting;
      const named = firstNouns(key, parentKey);
      const nouns =
        nounsOf(key).length > 0 && (!prose || isPart) ? named : [...named, ...nounsOf(step.name ?? '')];
      usesByValue ??= new Map(uses.map((use) => [use.value, use]));
      const sent = usesByValue.get(value);
      const isEcho =
        sent &&
        (sent.key === key || !/^\d+$/.test(value) || (isIdKey(sent.key) && areRelated(sent, { nouns })));
      if (isEcho) continue;
      index ??= new AnswerIndex(result);
      const locator = index.locatorFor(sighting, step);
      const source = { ...locator, step: step.number, path: formatPath(sighting.path) };
      const origin = canonicalJson(step.sent);
      this.#add(value, { source, key, nouns, isInList, isProse: prose !== undefined, isPart, origin });
    }
  }

  #isWanted({ value, isPart }: Sighting, step: number): boolean {
    if ((this.lastUses.get(value) ?? 0) <= step || this.#own.has(value)) return false;
    const known = this.#candidates.get(value) ?? [];
    if (known.filter(({ source }) => source.step === step).length >= MAX_SOURCES) return false;
    // A random value is made once. Wherever it shows up later, it is only repeated.
    const first = known.find((candidate) => isPart || !candidate.isPart);
    return !first || first.source.step === step || !looksGenerated(value);
  }

  #add(value: string, candidate: Candidate): void {
    const { step } = candidate.source;
    const earlier = (this.#candidates.get(value) ?? []).filter(
      ({ source, origin }) => source.step === step || origin !== candidate.origin,
    );
    this.#candidates.set(value, [...earlier, candidate].slice(-4 * MAX_SOURCES));
  }
}

/** Each step's links. Values in `pinned` were chosen by the user, and are never linked. */
export function findLinks(
  steps: LinkableStep[],
  resultOf: (step: LinkableStep) => JsonValue | undefined,
  pinned: Set<string>,
): Link[][] {
  const mayBeId = ({ value, key }: Use): boolean => !pinned.has(value) && (isIdKey(key) || !/\s/.test(value));
  const uses = steps.map((step) => usesIn(step).filter(mayBeId));
  const lastUses = new Map<string, number>();
  for (const [index, step] of steps.entries())
    for (const { value } of uses[index] ?? []) lastUses.set(value, step.number);
  const lastUser = steps[uses.findLastIndex((list) => list.length > 0)]?.number ?? 0;
  const finder = new LinkFinder(lastUses);
  return steps.map((step, index) => {
    const links = finder.linksOf(uses[index] ?? []);
    if (step.number < lastUser) finder.learn(step, uses[index] ?? [], resultOf(step));
    return links;
  });
}
