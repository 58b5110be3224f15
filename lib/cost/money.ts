import type { Prices } from './models';

/** The number of model requests in a typical conversation: each turn and each tool call makes one. */
export const DEFAULT_REQUESTS = 30;

export interface ConversationCost {
  uncached: number;
  /** Written to the cache once, and read from it by every later request. */
  cached: number;
}

/** Every request of a conversation sends the definitions again. In US dollars. */
export function conversationCost(tokens: number, requests: number, prices: Prices): ConversationCost {
  const millions = tokens / 1e6;
  const cachedPrice = requests > 0 ? prices.cacheWrite + (requests - 1) * prices.cacheRead : 0;
  return { uncached: millions * requests * prices.input, cached: millions * cachedPrice };
}

export function formatDollars(dollars: number): string {
  return `$${dollars > 0 && dollars < 0.1 ? dollars.toFixed(4) : dollars.toFixed(2)}`;
}
