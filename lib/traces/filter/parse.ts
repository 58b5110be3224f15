import type { Comparison, Condition, Measure, Trait } from '@/prisma-free-db/search';
import { LoupeError } from '../../errors';

/** Tokens are counted on demand, so that term is not one for the store. */
export type TokenTerm = { negated: boolean; field: 'tokens'; comparison: Comparison; amount: number };
export type Term = Condition | TokenTerm;

const MAX_FILTER_LENGTH = 2000;
const MAX_TERMS = 30;

export const TRAIT_LABELS: Record<Trait, string> = {
  error: 'failed',
  ok: 'succeeded',
  running: 'still running',
  cancelled: 'cancelled',
  call: 'calls',
  task: 'tasks',
  notification: 'notifications',
  log: 'log messages',
  progress: 'progress reports',
  stderr: 'stderr lines',
  stdout: 'stray stdout lines',
};

const TIME_UNITS = { '': 1, ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const MEASURES: Record<Measure | 'tokens', { units: Record<string, number>; example: string }> = {
  duration: { units: TIME_UNITS, example: 'duration>500ms or duration>2s' },
  at: { units: TIME_UNITS, example: 'at>30s or at<2min' },
  size: { units: { '': 1, b: 1, k: 1e3, kb: 1e3, mb: 1e6, gb: 1e9 }, example: 'size>10kb' },
  tokens: { units: { '': 1, k: 1e3, m: 1e6 }, example: 'tokens>500 or tokens>10k' },
};

const WORD = /(?:"(?:\\.|[^"\\])*"|\S)+/gs;
const QUOTED = /^"((?:\\.|[^"\\])*)"$/s;
// A minus before a digit is a sign, so that an error code such as -32601 can be searched for.
const NEGATION = /^(?:!|-(?![\d-]))(?=.)/s;

/** A filter's terms as they were typed. */
export function wordsOf(filter: string): string[] {
  return filter.match(WORD) ?? [];
}

function unquote(value: string): string {
  return QUOTED.exec(value)?.[1]?.replace(/\\(["\\])/g, '$1') ?? value;
}

/** `value`, written so that a filter reads it as it is. */
export function quote(value: string): string {
  return /^[\p{L}\d_][\p{L}\d_./-]*$/u.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}

function refuse(word: string, hint: string): LoupeError {
  return new LoupeError('usage', `Cannot read ${word} in the filter.`, hint);
}

function parseMeasure(word: string, field: keyof typeof MEASURES, rest: string, negated: boolean): Term {
  const { units, example } = MEASURES[field];
  const [, comparison, digits = '', unit = ''] =
    /^:?([<>]=?)(\d[\d,]*\.?\d*|\.\d+)([a-z]*)$/i.exec(rest) ?? [];
  const isGrouped = /^(\d*|\d{1,3}(,\d{3})+)(\.|$)/.test(digits);
  const scale = Object.hasOwn(units, unit.toLowerCase()) ? units[unit.toLowerCase()] : undefined;
  if (!comparison || !scale || !isGrouped) throw refuse(word, `Write it without spaces, as in ${example}.`);
  const amount = Number(digits.replaceAll(',', '')) * scale;
  return { negated, field, comparison: comparison as Comparison, amount };
}

function parseKeyed(word: string, key: string, value: string, negated: boolean): Term {
  const choices = (QUOTED.test(value) ? [unquote(value)] : value.split(',')).filter(Boolean);
  if (choices.length > MAX_TERMS) throw refuse(`${key}:`, `Give it at most ${MAX_TERMS} values.`);
  if (key === 'method' || key === 'tool') {
    if (choices.length > 0) return { negated, field: key, patterns: choices };
    throw refuse(word, `Add a name, as in ${key === 'tool' ? 'tool:get_*' : 'method:tools/call'}.`);
  }
  const lowered = choices.map((choice) => choice.toLowerCase());
  if (key === 'from') {
    const sender = lowered.join();
    if (sender === 'client' || sender === 'server') return { negated, field: 'from', sender };
    throw refuse(word, 'Write from:client or from:server.');
  }
  if (lowered.length > 0 && lowered.every((trait) => Object.hasOwn(TRAIT_LABELS, trait)))
    return { negated, field: 'is', traits: lowered as Trait[] };
  throw refuse(word, `After is: comes one of ${Object.keys(TRAIT_LABELS).join(', ')}.`);
}

function parseTerm(word: string): Term {
  const negated = NEGATION.test(word);
  const body = negated ? word.slice(1) : word;
  const [, measure, rest = ''] = /^(duration|size|tokens|at)([:<>=].*)$/is.exec(body) ?? [];
  if (measure) return parseMeasure(word, measure.toLowerCase() as Measure, rest, negated);
  const [, key, value = ''] = /^(method|tool|is|from):(.*)$/is.exec(body) ?? [];
  if (key) return parseKeyed(word, key.toLowerCase(), value, negated);
  return { negated, field: 'text', text: unquote(body) };
}

/** A row must pass every term. What is no known term is text to look for. */
export function parseFilter(filter: string): Term[] {
  const words = filter.length > MAX_FILTER_LENGTH ? undefined : wordsOf(filter);
  if (!words || words.length > MAX_TERMS)
    throw new LoupeError(
      'limit',
      'The filter is too long.',
      `Keep it to ${MAX_TERMS} terms and ${MAX_FILTER_LENGTH} characters.`,
    );
  const spaced = /(?:^| )[!-]?((duration|size|tokens|at) [<>]=? ?\S*)/i.exec(
    words.map((word) => (word.includes('"') ? '"' : word)).join(' '),
  );
  if (spaced) throw refuse(spaced[1] ?? '', 'Write it without spaces, or in quotes to look for it as text.');
  return words.map(parseTerm).filter((term) => term.field !== 'text' || term.text !== '');
}

/** The first text that the filter looks for, to mark in what it finds. */
export function soughtText(terms: Term[]): string | undefined {
  for (const term of terms) if (term.field === 'text' && !term.negated) return term.text;
  return undefined;
}
