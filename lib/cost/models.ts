import { LoupeError } from '../errors';

/** Claude 3 to 4.6 share one tokenizer, and 4.7 onward another. */
export type ClaudeFamily = 'claude-3' | 'claude-4.7';
type TokenizerFamily = ClaudeFamily | 'o200k';

/** US dollars for a million input tokens. */
export interface Prices {
  input: number;
  cacheWrite: number;
  cacheRead: number;
}

export interface Model {
  label: string;
  /** The model's name in its vendor's API. */
  apiName: string;
  family: TokenizerFamily;
  /** What a request pays once for having any tools at all. */
  preamble: number;
  contextWindow: number;
  prices: Prices;
}

function claude(
  label: string,
  family: ClaudeFamily,
  {
    preamble,
    window,
    price,
    cacheRead = price / 10,
  }: { preamble: number; window: number; price: number; cacheRead?: number },
): Model {
  return {
    label: `Claude ${label}`,
    apiName: `claude-${label.toLowerCase().replace(/[ .]/g, '-')}`,
    family,
    preamble,
    contextWindow: window,
    prices: { input: price, cacheWrite: price * 1.25, cacheRead },
  };
}

// The preambles of Opus 5 and Sonnet 4.5 are fitted on true counts, and the 5.5 models are taken to have
// their forerunners'. The other Claude ones are documented. OpenAI's are those of its Responses API for GPT-5,
// and of Chat Completions for GPT-4o.
export const MODELS = {
  'claude-opus-5': claude('Opus 5', 'claude-4.7', { preamble: 287, window: 1_000_000, price: 5 }),
  'claude-opus-5.5': claude('Opus 5.5', 'claude-4.7', {
    preamble: 287,
    window: 1_000_000,
    price: 4,
    cacheRead: 0.2,
  }),
  'claude-sonnet-5.5': claude('Sonnet 5.5', 'claude-4.7', { preamble: 354, window: 1_000_000, price: 2 }),
  'claude-sonnet-5': claude('Sonnet 5', 'claude-4.7', { preamble: 354, window: 1_000_000, price: 2 }),
  'claude-opus-4.8': claude('Opus 4.8', 'claude-4.7', { preamble: 290, window: 1_000_000, price: 5 }),
  'claude-opus-4.7': claude('Opus 4.7', 'claude-4.7', { preamble: 675, window: 1_000_000, price: 5 }),
  'claude-opus-4.6': claude('Opus 4.6', 'claude-3', { preamble: 497, window: 1_000_000, price: 5 }),
  'claude-sonnet-4.6': claude('Sonnet 4.6', 'claude-3', { preamble: 497, window: 1_000_000, price: 3 }),
  'claude-opus-4.5': claude('Opus 4.5', 'claude-3', { preamble: 496, window: 200_000, price: 5 }),
  'claude-sonnet-4.5': claude('Sonnet 4.5', 'claude-3', { preamble: 505, window: 200_000, price: 3 }),
  'claude-haiku-4.5': claude('Haiku 4.5', 'claude-3', { preamble: 496, window: 200_000, price: 1 }),
  'gpt-5': {
    label: 'GPT-5',
    apiName: 'gpt-5',
    family: 'o200k',
    preamble: 14,
    contextWindow: 400_000,
    prices: { input: 1.25, cacheWrite: 1.25, cacheRead: 0.125 },
  },
  'gpt-4o': {
    label: 'GPT-4o',
    apiName: 'gpt-4o',
    family: 'o200k',
    preamble: 16,
    contextWindow: 128_000,
    prices: { input: 2.5, cacheWrite: 2.5, cacheRead: 1.25 },
  },
} satisfies Record<string, Model>;

export type ModelId = keyof typeof MODELS;

export const MODEL_IDS = Object.keys(MODELS) as ModelId[];
/** The newest model with true counts to check the estimate against. */
export const DEFAULT_MODEL: ModelId = 'claude-opus-5';

/** Finds a model by Loupe's id or by its API name, with or without a date. */
export function findModel(name: string): ModelId | undefined {
  const undated = name.replace(/-\d{4}-?\d\d-?\d\d$/, '');
  return MODEL_IDS.find((id) => id === undated || MODELS[id].apiName === undated);
}

export function parseModel(name: string): ModelId {
  const id = findModel(name);
  if (id) return id;
  throw new LoupeError('usage', `There is no model "${name}".`, `Choose one of ${MODEL_IDS.join(', ')}.`);
}
