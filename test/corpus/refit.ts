// Rewrites the estimator's vocabulary and weights: `npm run fit`.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';

/** The o200k ranks at which each tier ends. A lower rank is a commoner token. */
const TIER_ENDS = [3000, 10_000, 40_000];
const ENTRY = /^(\p{sc=Latin}[a-zß-ž]+|[!-/:-@[-`{-~]{2,}|[\p{sc=Han}\p{sc=Hangul}])$/u;

function write(file: string, value: unknown) {
  const path = resolve(import.meta.dirname, '../../lib/cost/estimator', file);
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

function vocabularyTiers() {
  const seen = new Set<string>();
  return TIER_ENDS.map((end, tier) => {
    const entries: string[] = [];
    for (const token of ranks.slice(TIER_ENDS[tier - 1] ?? 0, end)) {
      const bare = typeof token === 'string' ? token.replace(/^ /, '') : '';
      const entry = bare.toLowerCase();
      if (!ENTRY.test(bare) || seen.has(entry)) continue;
      seen.add(entry);
      entries.push(entry);
    }
    return entries.sort().join(' ');
  });
}

write('vocabulary.json', vocabularyTiers());

// The scanner reads the vocabulary as it loads, so it is imported only now.
const { fitWeights } = await import('./fit');
const { TERM_NAMES } = await import('../../lib/cost/estimator/terms');
const { FAMILIES, textSamples, toolSamples } = await import('./token-data');

const named = (weights: number[]) =>
  Object.fromEntries(TERM_NAMES.map((name, term) => [name, weights[term]]));
const samples = [...toolSamples, ...textSamples];
write(
  'weights.json',
  Object.fromEntries(FAMILIES.map((family) => [family, named(fitWeights(samples, family))])),
);
