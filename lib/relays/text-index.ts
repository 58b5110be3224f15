// A fingerprint of GRAM characters is kept at every STRIDE, so any shared run of GRAM + STRIDE characters is found.
const GRAM = 24;
const STRIDE = 16;
const BUCKET_BITS = 20;
/** Repetitive text fills one bucket. Only its newest entries are tried, which keeps a search linear. */
const MAX_TRIES = 24;
const BACKWARD_REACH = 512;

const BASE = 0x01000193;
const BASE_TO_GRAM = Array.from({ length: GRAM }).reduce<number>((power) => Math.imul(power, BASE), 1);

/** A stretch that a searched text shares with an indexed one. */
export interface SharedRun<Owner> {
  owner: Owner;
  /** In the searched text. */
  start: number;
  sourceStart: number;
  length: number;
}

function fingerprint(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + GRAM; index++)
    hash = (Math.imul(hash, BASE) + text.charCodeAt(index)) | 0;
  return hash;
}

function bucketOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - BUCKET_BITS);
}

/** How many characters are the same from these two places on. */
export function commonLength(one: string, oneStart: number, other: string, otherStart: number): number {
  const most = Math.min(one.length - oneStart, other.length - otherStart);
  let length = 0;
  while (length < most && one.charCodeAt(oneStart + length) === other.charCodeAt(otherStart + length))
    length++;
  return length;
}

/** Finds where a text repeats any of many earlier ones, in time that grows with their lengths alone. */
export class TextIndex<Owner> {
  /** Entries count from 1. Each bucket holds its newest, and each entry names the one before it. */
  readonly #buckets = new Int32Array(2 ** BUCKET_BITS);
  readonly #previous: number[] = [0];
  readonly #offsets: number[] = [0];
  readonly #sources: Array<{ text: string; owner: Owner } | undefined> = [undefined];

  add(text: string, owner: Owner): void {
    const source = { text, owner };
    // From the end, so that the start of a repetitive text is tried first.
    for (let offset = Math.floor((text.length - GRAM) / STRIDE) * STRIDE; offset >= 0; offset -= STRIDE) {
      const bucket = bucketOf(fingerprint(text, offset));
      this.#previous.push(this.#buckets[bucket] ?? 0);
      this.#offsets.push(offset);
      this.#buckets[bucket] = this.#sources.push(source) - 1;
    }
  }

  /** The shared runs, in order and without overlap. */
  search(text: string, accepts: (owner: Owner) => boolean): Array<SharedRun<Owner>> {
    const runs: Array<SharedRun<Owner>> = [];
    let hash = fingerprint(text, 0);
    for (let position = 0; position + GRAM <= text.length;) {
      const run = this.#longestAt(text, position, hash, accepts);
      if (run) {
        append(runs, run);
        position = run.start + run.length;
        hash = fingerprint(text, position);
      } else {
        const leaving = Math.imul(text.charCodeAt(position), BASE_TO_GRAM);
        hash = (Math.imul(hash, BASE) - leaving + (text.charCodeAt(position + GRAM) || 0)) | 0;
        position++;
      }
    }
    return runs;
  }

  #longestAt(
    text: string,
    position: number,
    hash: number,
    accepts: (owner: Owner) => boolean,
  ): SharedRun<Owner> | undefined {
    let best: SharedRun<Owner> | undefined;
    let entry = this.#buckets[bucketOf(hash)] ?? 0;
    for (let tries = 0; entry !== 0 && tries < MAX_TRIES; tries++, entry = this.#previous[entry] ?? 0) {
      const source = this.#sources[entry];
      const offset = this.#offsets[entry] ?? 0;
      if (!source || !accepts(source.owner)) continue;
      const ahead = commonLength(text, position, source.text, offset);
      if (ahead < GRAM) continue;
      const reach = Math.min(position, offset, BACKWARD_REACH + 4 * ahead);
      let behind = 0;
      while (behind < reach && text[position - behind - 1] === source.text[offset - behind - 1]) behind++;
      const length = ahead + behind;
      if (length > (best?.length ?? 0))
        best = { owner: source.owner, start: position - behind, sourceStart: offset - behind, length };
    }
    return best;
  }
}

/** A run that reaches back over earlier ones takes their place. */
function append<Owner>(runs: Array<SharedRun<Owner>>, run: SharedRun<Owner>): void {
  while ((runs.at(-1)?.start ?? -1) >= run.start) runs.pop();
  const last = runs.at(-1);
  if (last) last.length = Math.min(last.length, run.start - last.start);
  runs.push(run);
}
