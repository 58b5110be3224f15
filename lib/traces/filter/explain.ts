import { type Problem, toProblem } from '../../errors';
import { formatBytes, formatCount, formatDuration } from '../../format';
import { parseFilter, type Term, TRAIT_LABELS, wordsOf } from './parse';

const COMPARISONS = { '>': 'over', '>=': 'at least', '<': 'under', '<=': 'at most' };

function phraseOf(term: Term): string {
  switch (term.field) {
    case 'text':
      return `containing “${term.text}”`;
    case 'method':
    case 'tool':
      return `${term.field} ${term.patterns.join(' or ')}`;
    case 'is':
      return term.traits.map((trait) => TRAIT_LABELS[trait]).join(' or ');
    case 'from':
      return `from the ${term.sender}`;
    case 'at':
      return `${term.comparison.startsWith('>') ? 'after' : 'before'} ${formatDuration(term.amount)}`;
    case 'duration':
      return `taking ${COMPARISONS[term.comparison]} ${formatDuration(term.amount)}`;
    case 'size':
      return `${COMPARISONS[term.comparison]} ${formatBytes(term.amount)}`;
    case 'tokens':
      return `${COMPARISONS[term.comparison]} ${formatCount(term.amount)} tokens`;
  }
}

export function explainFilter(terms: Term[]): string {
  return terms.map((term) => (term.negated ? 'not ' : '') + phraseOf(term)).join(', ');
}

/** For a filter that is still being typed. */
export function tryParseFilter(filter: string): { terms: Term[]; problem?: Problem } {
  try {
    return { terms: parseFilter(filter) };
  } catch (error) {
    return { terms: [], problem: toProblem(error) };
  }
}

/** Milliseconds from the trace's start. */
export type TimeRange = [from: number, to: number];

/** The stretch that the filter's `at` terms leave, if it has any. */
export function timeRangeOf(terms: Term[], duration: number): TimeRange | undefined {
  let range: TimeRange | undefined;
  for (const term of terms) {
    if (term.field !== 'at' || term.negated) continue;
    const [from, to] = range ?? [0, duration];
    range = term.comparison.startsWith('>') ? [term.amount, to] : [from, term.amount];
  }
  return range;
}

export function withTimeRange(filter: string, range: TimeRange | undefined): string {
  const others = wordsOf(filter).filter((word) => !/^at:?[<>]/i.test(word));
  const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(4))}s`;
  return [...others, ...(range ? [`at>${seconds(range[0])}`, `at<${seconds(range[1])}`] : [])].join(' ');
}

/** Adds the word to the filter, or takes it out if it is there. */
export function toggleWord(filter: string, word: string): string {
  const words = wordsOf(filter);
  return (words.includes(word) ? words.filter((other) => other !== word) : [...words, word]).join(' ');
}
