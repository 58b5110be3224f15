import type { JsonObject } from '../json/value';
import type { AuditedServer } from './findings/check';
import { applyEdits } from './findings/edits';
import type { Finding } from './findings/finding';
import { RULE_IDS, RULES, type Rule, type RuleId } from './findings/rules';
import { draftsOf, findAll, subjectsOf } from './findings/run';
import { type KnownCounts, type Priced, priceInDetail } from './price';
import type { Pricing, PricingOptions } from './pricing';

export interface AuditOptions extends PricingOptions {
  muted?: RuleId[];
}

export interface Audit extends Pricing {
  /** Errors first, then by the tokens saved. */
  findings: Finding[];
}

function unmuted(muted: RuleId[] = []): RuleId[] {
  return RULE_IDS.filter((rule) => !muted.includes(rule));
}

export function auditPriced(priced: Priced, muted?: RuleId[]): Audit {
  return { ...priced.pricing, findings: findAll(priced, unmuted(muted)) };
}

export function audit(servers: AuditedServer[], options: AuditOptions = {}, known?: KnownCounts): Audit {
  return auditPriced(priceInDetail(servers, options, known), options.muted);
}

/** The tools with every safe fix made. Rules take turns, since two may rewrite the same description. */
export function withSafeFixes(tools: JsonObject[], muted?: RuleId[]): JsonObject[] {
  const safe = unmuted(muted).filter((rule) => (RULES[rule] as Rule).isSafe);
  return safe.reduce((current, rule) => {
    const priced = priceInDetail([{ name: '', tools: current }]);
    const editsOf = new Map(draftsOf(rule, subjectsOf(priced)).map(([, { at, edits }]) => [at?.tool, edits]));
    return current.map((tool) => {
      const edits = editsOf.get(tool);
      return edits ? applyEdits(tool, edits) : tool;
    });
  }, tools);
}
