import type { ClaudeFamily } from '../models';
import { scanTerms } from './scan';
import { TERM_NAMES } from './terms';
import fitted from './weights.json' with { type: 'json' };

const WEIGHTS: Record<ClaudeFamily, number[]> = {
  'claude-3': TERM_NAMES.map((name) => fitted['claude-3'][name]),
  'claude-4.7': TERM_NAMES.map((name) => fitted['claude-4.7'][name]),
};

export function weigh(counts: ArrayLike<number>, weights: number[]): number {
  let tokens = 0;
  for (let term = 0; term < weights.length; term++)
    tokens += (counts[term] as number) * (weights[term] as number);
  return tokens;
}

/** Claude's vocabularies are not public, so its tokens are a weighted sum of what a text is made of. */
export function estimateTokens(text: string, family: ClaudeFamily): number {
  if (text === '') return 0;
  return Math.max(1, Math.round(weigh(scanTerms(text), WEIGHTS[family])));
}
