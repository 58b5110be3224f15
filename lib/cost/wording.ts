import { formatCount, plural } from '../format';
import type { ListingChanges } from './compare';
import { HOST_PROFILES } from './hosts/profiles';
import { type ClaudeFamily, MODELS } from './models';
import { isSent, type Pricing, type ToolCost } from './pricing';

// What the page, the terminal and the reports all say in the same words.

/** In percent, over servers left out of the fit. `npm run test:corpus` holds the error within these. */
export const ESTIMATE_ERRORS: Record<ClaudeFamily, { median: number; worst: number }> = {
  'claude-3': { median: 1, worst: 3.3 },
  'claude-4.7': { median: 0.7, worst: 3.8 },
};

export function accuracyOf({ model, isExact }: Pick<Pricing, 'model' | 'isExact'>): string {
  const { family } = MODELS[model];
  if (isExact)
    return "Definitions were counted by Anthropic's API. Their split, and any names and instructions, are estimates.";
  if (family === 'o200k')
    return 'An estimate: the tokenizer is exact, but how the model sees a large schema is not public.';
  const { median, worst } = ESTIMATE_ERRORS[family];
  return `An estimate: its measured error is ${median}% on the median server, and ${worst}% at worst.`;
}

export function settingOf({
  model,
  host,
  hostVersion,
}: Pick<Pricing, 'model' | 'host' | 'hostVersion'>): string {
  return `${MODELS[model].label} (${model}), ${HOST_PROFILES[host].label} (${[host, hostVersion].join(' ').trim()})`;
}

export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;
}

export function formatChange(change: number): string {
  return `${change < 0 ? '-' : '+'}${formatCount(Math.abs(change))}`;
}

export function cutChars({ descriptionChars, descriptionLimit = Infinity }: ToolCost): number {
  return Math.max(0, descriptionChars - descriptionLimit);
}

export function breakdownOf({ tokens, tools }: Pricing): string {
  const instructions = tokens.instructions > 0 ? ` + ${formatCount(tokens.instructions)} instructions` : '';
  return `${formatCount(tokens.tools)} for ${plural(tools.filter(isSent).length, 'tool')} + ${formatCount(tokens.preamble)} preamble${instructions}`;
}

export function describeGrowth({ before, after, change, onDemandChange }: ListingChanges['tokens']): string {
  const total = `From ${formatCount(before)} to ${plural(after, 'token')} (${formatChange(change)})`;
  return onDemandChange === 0
    ? `${total}.`
    : `${total} at the start, and ${formatChange(onDemandChange)} on demand.`;
}
