import { sumOf } from '../pricing';
import { RULES, type Rule, type RuleId, SEVERITIES, type Severity } from './rules';

export interface Finding {
  rule: RuleId;
  severity: Severity;
  server: string;
  /** Null when it concerns the server as a whole. */
  tool: string | null;
  /** A JSON Pointer into the tool. */
  pointer?: string;
  message: string;
  fix: string;
  /** The difference that applying the fix made to the count. */
  tokensSaved?: number;
  /** The recorded call that shows it. */
  call?: { traceId: string; seq: number };
}

export interface FindingGroup extends Rule {
  rule: RuleId;
  count: number;
  tokensSaved: number;
  /** The first of `count`. */
  findings: Finding[];
}

type Ranked = Pick<Finding, 'severity' | 'tokensSaved'>;

/** Errors come first, since they break something. The rest are ranked by the tokens saved. */
export function byImportance(a: Ranked, b: Ranked): number {
  return (
    Number(b.severity === 'error') - Number(a.severity === 'error') ||
    (b.tokensSaved ?? 0) - (a.tokensSaved ?? 0) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
  );
}

export function groupFindings(findings: Finding[], shownPerGroup = Infinity): FindingGroup[] {
  const groups = [...groupBy(findings, ({ rule }) => rule)].map(([rule, members]) => ({
    ...RULES[rule],
    rule,
    severity: SEVERITIES.find((level) => members.some(({ severity }) => severity === level)) ?? 'info',
    count: members.length,
    tokensSaved: sumOf(members, ({ tokensSaved = 0 }) => tokensSaved),
    findings: members.slice(0, shownPerGroup),
  }));
  return groups.sort(byImportance);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
