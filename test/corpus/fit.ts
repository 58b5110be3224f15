import { scanTerms } from '../../lib/cost/estimator/scan';
import { FIRST_GUESSES, TERM_NAMES } from '../../lib/cost/estimator/terms';
import type { ClaudeFamily } from '../../lib/cost/models';
import { REFERENCE_MODELS, type Sample } from './token-data';

/** How hard each weight is pulled towards its first guess. */
const RIDGE = 10;
const SWEEPS = 3000;

const scanned = new Map<string, number[]>();

export function termsOf(text: string): number[] {
  if (!scanned.has(text)) scanned.set(text, [...scanTerms(text)]);
  return scanned.get(text)!;
}

/** Non-negative ridge regression, by coordinate descent on the normal equations. */
export function fitWeights(samples: Sample[], family: ClaudeFamily): number[] {
  const tokensOf = (sample: Sample) => sample.tokens[REFERENCE_MODELS[family]];
  const groupTokens = new Map<string, number>();
  for (const sample of samples)
    groupTokens.set(sample.group, (groupTokens.get(sample.group) ?? 0) + tokensOf(sample));

  const weights = TERM_NAMES.map((name) => FIRST_GUESSES[name]);
  const gram = weights.map((_, row) => weights.map((_, column) => (row === column ? RIDGE : 0)));
  const moments = weights.map((guess) => guess * RIDGE);
  for (const sample of samples) {
    const terms = termsOf(sample.text);
    // Errors grow with a text's length, and a large server must not drown the small ones.
    const importance = 100 / tokensOf(sample) / Math.sqrt(groupTokens.get(sample.group)! / 100);
    terms.forEach((count, row) => {
      moments[row] += importance * count * tokensOf(sample);
      terms.forEach((other, column) => {
        gram[row][column] += importance * count * other;
      });
    });
  }

  for (let sweep = 0; sweep < SWEEPS; sweep++)
    gram.forEach((row, term) => {
      const residual = row.reduce((rest, product, other) => rest - product * weights[other], moments[term]);
      weights[term] = Math.max(0, weights[term] + residual / row[term]);
    });
  return weights.map((weight) => Number(weight.toFixed(3)));
}
