import tiers from './vocabulary.json' with { type: 'json' };

// Common words, marks and characters of the o200k vocabulary, in three tiers of frequency. They are
// looked up by a hash that the scanner builds as it reads, so counting a text allocates nothing.

const SLOTS = 1 << 16;
const hashes = new Int32Array(SLOTS);
const slotTiers = new Uint8Array(SLOTS);

export const EMPTY_HASH = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export function extendHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

function slotOf(hash: number): number {
  let slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
  while (slotTiers[slot] !== 0 && hashes[slot] !== hash) slot = (slot + 1) & (SLOTS - 1);
  return slot;
}

/** 1 for the commonest entries, up to 3; 0 for what the vocabulary lacks. */
export function tierOf(hash: number): number {
  return slotTiers[slotOf(hash)] as number;
}

function addTier(entries: string, tier: number): void {
  let hash = EMPTY_HASH;
  for (let index = 0; index <= entries.length; index++) {
    if (index < entries.length && entries[index] !== ' ') {
      hash = extendHash(hash, entries.charCodeAt(index));
      continue;
    }
    const slot = slotOf(hash);
    hashes[slot] = hash;
    slotTiers[slot] = tier;
    hash = EMPTY_HASH;
  }
}

for (const [index, entries] of tiers.entries()) addTier(entries, index + 1);
