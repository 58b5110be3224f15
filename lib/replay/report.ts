import { plural } from '../format';
import type { ChangeKind } from './diff/json-diff';
import type { FollowedLink } from './handles/live-handles';

// What a comparison says, for the terminal, the page and `--json` alike.

export const STEP_STATUSES = ['same', 'changed', 'failed', 'unknown', 'skipped'] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

/** Why a difference does not fail the run. */
export type Excuse = 'timestamp' | 'generated-id' | 'ignored' | 'masked';

export const EXCUSE_LABELS: Record<Excuse, string> = {
  timestamp: 'volatile: timestamp',
  'generated-id': 'volatile: generated id',
  ignored: 'ignored by a rule',
  masked: 'not compared: credential',
};

export interface Difference {
  path: string;
  kind: ChangeKind;
  /** As JSON, cut to the part that differs. */
  before?: string;
  after?: string;
  excuse?: Excuse;
  note?: string;
}

export interface BothRuns<Value> {
  before?: Value;
  after?: Value;
}

export interface StepReport {
  step: number;
  method: string;
  name: string | null;
  status: StepStatus;
  reason?: string;
  /** It was skipped, and not by the user's choice. */
  isBlocked?: boolean;
  isEdited?: boolean;
  /** The call in each trace. */
  seq: BothRuns<number>;
  /** The first ones of each sort: those that fail the run, then those that do not. */
  differences: Difference[];
  changeCount: number;
  excusedCount: number;
  links: FollowedLink[];
  latencyMs: BothRuns<number>;
  tokens: BothRuns<number>;
}

export interface Side {
  traceId: string;
  name: string;
  serverName: string;
  protocolVersion: string | null;
}

export interface ComparisonSummary {
  before: Side;
  after: Side;
  outcome: 'same' | 'different' | 'inconclusive';
  totals: Record<StepStatus, number>;
  /** Over the steps that were answered in both runs. */
  latencyMs: Required<BothRuns<number>>;
  tokens: Required<BothRuns<number>>;
  isStrict: boolean;
  ignoreRules: string[];
}

export interface Comparison extends ComparisonSummary {
  steps: StepReport[];
}

export function stepTitle({ method, name }: { method: string; name: string | null }): string {
  if (name === null) return method;
  return method === 'tools/call' ? name : `${method} ${name}`;
}

export function describeTotals(totals: Record<StepStatus, number>): string {
  const counts = STEP_STATUSES.filter((status) => totals[status] > 0).map(
    (status) => `${totals[status]} ${status}`,
  );
  const all = STEP_STATUSES.reduce((sum, status) => sum + totals[status], 0);
  return all === 0 ? 'No steps' : `${plural(all, 'step')}: ${counts.join(', ')}`;
}

export function describeDifference({ path, kind, before, after, excuse, note }: Difference): string {
  const changes = {
    changed: before === after ? `${before}` : `${before} → ${after}`,
    added: `added ${after}`,
    removed: `removed ${before}`,
    reordered: 'its items are in another order',
  };
  const remark = excuse ? EXCUSE_LABELS[excuse] : note;
  return `${path}: ${changes[kind]}${remark ? ` (${remark})` : ''}`;
}

/** Such as `+12%`. Nothing where either figure is missing. */
export function describeGrowth({ before, after }: BothRuns<number>): string | undefined {
  if (!before || after === undefined) return undefined;
  const percent = Math.round(((after - before) / before) * 100);
  return percent === 0 ? undefined : `${percent > 0 ? '+' : '−'}${Math.abs(percent)}%`;
}

/** Such as `12 ms → 30 ms (+150%)`, or one figure where both read the same. */
export function describeBoth(figures: BothRuns<number>, format: (figure: number) => string): string {
  const { before, after } = figures;
  if (before === undefined || after === undefined) return '';
  const growth = describeGrowth(figures);
  return format(before) === format(after)
    ? format(after)
    : `${format(before)} → ${format(after)}${growth ? ` (${growth})` : ''}`;
}
