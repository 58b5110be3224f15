import type { Path } from '../documents';

// What a value's looks, its key and its tool's name say about whether it is an id, and of what.

const ID_WORDS = new Set(
  'id uuid guid uid handle token cursor key ref uri url slug number pid etag sha'.split(' '),
);
const READING_VERBS = new Set(
  'get list read find search lookup look query fetch describe show view browse retrieve whoami'.split(' '),
);
const LISTING_VERBS = new Set('list ls find search query browse'.split(' '));
const MAKING_VERBS = new Set(
  'create new add open start begin make insert post save register generate upload send submit'.split(' '),
);
const OTHER_VERBS = 'put update edit set use close end stop cancel delete remove';
const FILLERS =
  'by for of to with the a an is has up all found result content structured text data item value argument request tool call';
const NOT_NOUNS = new Set([
  ...ID_WORDS,
  ...READING_VERBS,
  ...MAKING_VERBS,
  ...`${OTHER_VERBS} ${FILLERS}`.split(' '),
]);

const MAX_SEARCHED_LENGTH = 65_536;

export const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

/** `orderIds` gives `order` and `id`. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return (spaced.match(/[a-z]+/g) ?? []).map((word) =>
    word.replace(/ies$/, 'y').replace(/(?<=\w[^su])s$/, ''),
  );
}

export function nounsOf(name: string): string[] {
  return wordsOf(name).filter((word) => !NOT_NOUNS.has(word));
}

export function isIdKey(key: string): boolean {
  return ID_WORDS.has(wordsOf(key).at(-1) ?? '');
}

/** Whether a call looks things up, going by its name. Such a call finds ids, and does not make them. */
export function isReading(method: string, name: string | null): boolean {
  return method !== 'tools/call' || wordsOf(name ?? '').some((word) => READING_VERBS.has(word));
}

export function isMaking(name: string | null): boolean {
  return wordsOf(name ?? '').some((word) => MAKING_VERBS.has(word));
}

/** Whether a tool gives whichever records there are, as `search` and `pending_orders` do. */
export function isListing(method: string, name: string | null): boolean {
  const isPlural = /[^su]s$/i.test(name ?? '') && !isMaking(name);
  return method === 'tools/call' && (isPlural || wordsOf(name ?? '').some((word) => LISTING_VERBS.has(word)));
}

/** The first of these names that has nouns decides. */
export function firstNouns(...names: string[]): string[] {
  return names.map(nounsOf).find((nouns) => nouns.length > 0) ?? [];
}

function isRandomRun(run: string): boolean {
  if (run.length < 6) return false;
  if (/^\d+$/.test(run)) return run.length >= 15;
  const kinds = run.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g)?.length ?? 0;
  if (!/\d/.test(run)) return run.length >= 16 && kinds * 3 >= run.length;
  return /^[\da-f]{8,}$/i.test(run) || kinds >= 3;
}

/** Whether text holds something random, as `7f3a9c1e`, `job_x81Kq2` and a UUID do, and `ORD-1001` and `sha256` do not. */
export function looksGenerated(text: string): boolean {
  if (text.length < 6 || text.length > 4096 || /\s|^\d{4}-\d\d-\d\d(T|$)/.test(text)) return false;
  return UUID.test(text) || text.split(/[^A-Za-z\d]+/).some(isRandomRun);
}

/** The random ids that a path, URI or query is built from. Prose that mentions an id does not point at it. */
export function idsInside(text: string): string[] {
  if (/\s/.test(text) && text.length <= MAX_SEARCHED_LENGTH)
    return (text.match(/(?<=['"/=])[\w-]{6,}/g) ?? []).filter(looksGenerated);
  const parts = looksGenerated(text) ? text.split(/[^\w-]+/) : [];
  return parts.length > 1 ? parts.filter(looksGenerated) : [];
}

/** The random ids that a request points at without giving them as a value: inside `text`, or as a key above it. */
export function idsAround(text: string, path: Path): string[] {
  const keys = path.filter((key) => typeof key === 'string').filter(looksGenerated);
  return [...new Set([...keys, ...idsInside(text)])];
}
