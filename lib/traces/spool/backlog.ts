import type { TracePiece, UnsafeWeight } from '../parcels';
import { SpoolFile, type SpoolPlace } from './spool-file';

/** About what one transaction takes, so that neither the lock nor the worker is held for long. */
const SLICE_WEIGHT = 400_000;
/** Past this, what is in the spool is let go from memory, and read back in its turn. */
const MAX_CACHED_WEIGHT = 24_000_000;

interface Entry {
  number: number;
  weight: number;
  pieces?: TracePiece[];
  place?: SpoolPlace;
}

/** The masked parcels that are not in the store yet, oldest first: in memory, in the spool, or in both. */
export class Backlog {
  stored = 0;
  safe = 0;
  readonly #entries: Entry[] = [];
  readonly #spool = new SpoolFile();
  /** How many entries, from the first, are in the spool. */
  #spooled = 0;
  #cachedWeight = 0;

  constructor(private readonly unsafeWeight: UnsafeWeight) {}

  get length(): number {
    return this.#entries.length;
  }

  add(number: number, weight: number, pieces: TracePiece[]): void {
    this.#entries.push({ number, weight, pieces });
    this.#cachedWeight += weight;
  }

  /** How many entries the next transaction should take. */
  sliceLength(): number {
    let weight = 0;
    const last = this.#entries.findIndex((entry) => (weight += entry.weight) > SLICE_WEIGHT);
    return last === -1 ? this.length : last + 1;
  }

  first(count: number): TracePiece[] {
    return this.#entries
      .slice(0, count)
      .flatMap(({ pieces, place }) => pieces ?? (place ? this.#spool.read(place) : []));
  }

  markStored(count: number): void {
    for (const entry of this.#entries.splice(0, count)) {
      if (!entry.place) this.#markSafe(entry);
      if (entry.pieces) this.#cachedWeight -= entry.weight;
      this.stored = entry.number;
    }
    this.#spooled = Math.max(0, this.#spooled - count);
    if (this.#spooled === 0) this.#spool.remove();
  }

  /** Puts everything in the spool. Throws when that cannot be written. */
  secure(): void {
    for (const entry of this.#entries.slice(this.#spooled)) {
      entry.place = this.#spool.append(entry.pieces ?? []);
      this.#spooled++;
      this.#markSafe(entry);
      if (this.#cachedWeight <= MAX_CACHED_WEIGHT) continue;
      entry.pieces = undefined;
      this.#cachedWeight -= entry.weight;
    }
  }

  #markSafe({ number, weight }: Entry): void {
    this.safe = number;
    Atomics.sub(this.unsafeWeight, 0, BigInt(weight));
    Atomics.notify(this.unsafeWeight, 0);
  }
}
