import { formatCount, plural } from '../../format';
import type { Audit } from '../audit';
import type { ListingChanges } from '../compare';
import { SEVERITIES, type Severity } from '../findings/rules';
import { MODELS, type Prices } from '../models';
import { type ConversationCost, conversationCost, DEFAULT_REQUESTS } from '../money';
import { accuracyOf } from '../wording';

interface Gates {
  budget?: number;
  /** The most that the total may grow over the baseline's. */
  maxGrowth?: number;
  /** The mildest severity of a finding that fails the audit. */
  failOn?: Severity;
}

/** What `audit --json` prints, and what the other formats are made from. */
export interface Report extends Audit {
  accuracy: string;
  conversation: ConversationCost & { requests: number };
  budget?: number;
  baseline?: ListingChanges;
  /** Why the figures may not be whole. */
  warnings: string[];
  /** Why the audit failed. Empty when it passed. */
  failures: string[];
}

export interface ReportOptions extends Gates {
  baseline?: ListingChanges;
  warnings?: string[];
  requests?: number;
  /** Dollars for a million input tokens. The cache's prices scale with it. */
  price?: number;
  prices?: Prices;
}

function failuresOf(
  { tokens, findings }: Audit,
  { budget, baseline, maxGrowth, failOn }: ReportOptions,
): string[] {
  const failures: string[] = [];
  if (budget !== undefined && tokens.total > budget)
    failures.push(`Over the budget of ${formatCount(budget)} by ${plural(tokens.total - budget, 'token')}.`);
  if (baseline?.breaking) failures.push(`Breaking changes in ${plural(baseline.breaking, 'tool')}.`);
  if (baseline && baseline.tokens.change > (maxGrowth ?? Infinity))
    failures.push(
      `Grew by ${plural(baseline.tokens.change, 'token')}, over the ${formatCount(maxGrowth ?? 0)} allowed.`,
    );
  const failing = failOn ? SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1) : [];
  const count = findings.filter(({ severity }) => failing.includes(severity)).length;
  if (count > 0) failures.push(`${plural(count, 'finding')} of severity ${failing.join(' or ')}.`);
  return failures;
}

export function buildReport(audit: Audit, options: ReportOptions = {}): Report {
  const { budget, baseline, warnings = [], requests = DEFAULT_REQUESTS } = options;
  const prices = options.prices ?? MODELS[audit.model].prices;
  const scale = options.price === undefined ? 1 : options.price / prices.input;
  const conversation = { requests, ...conversationCost(audit.tokens.total * scale, requests, prices) };
  return {
    ...audit,
    accuracy: accuracyOf(audit),
    conversation,
    budget,
    baseline,
    warnings,
    failures: failuresOf(audit, options),
  };
}
