import type { ModelId } from '../cost/models';
import { formatShare } from '../cost/wording';
import { formatCount } from '../format';

// What the page and the terminal show. Nothing here reads the store.

/** Relays are looked for among this many calls. */
export const MAX_CALLS = 5000;

export interface CallPlace {
  traceId: string;
  seq: number;
  server: string;
  /** The tool, resource or prompt. */
  name: string;
}

/** From the most faithful to the least. `wrapped` is all of the source, with more text around it. */
export const FIDELITIES = ['exact', 'wrapped', 'excerpt', 'altered'] as const;
export type Fidelity = (typeof FIDELITIES)[number];

export const FIDELITY_LABELS: Record<Fidelity, string> = {
  exact: 'Exact copy',
  wrapped: 'Whole copy, with text added',
  excerpt: 'Differs: only a part',
  altered: 'Differs: changed',
};

/** Both texts around the first place where they part. */
export interface Difference {
  source: string;
  copy: string;
}

/** Data that a model read in one call's result, and wrote into a later call's arguments. */
export interface Relay {
  from: CallPlace;
  to: CallPlace;
  /** A JSON Pointer into the arguments. With several copies, the least faithful one's. */
  argument: string;
  fidelity: Fidelity;
  differs: boolean;
  /** How much of the source is in the copy, from 0 to 1. */
  share: number;
  difference?: Difference;
  tokensRead: number;
  tokensWritten: number;
}

export interface RelayReport {
  model: ModelId;
  /** Those that start or end in this trace, in the order of time. */
  relays: Relay[];
  /** A script made the calls, so no model handled their data. */
  isScripted: boolean;
  /** Set when a limit kept some calls from being read. */
  warning?: string;
}

export const DESIGN_LABELS = {
  upfront: 'All definitions up front',
  deferred: 'Deferred loading',
  code: 'Code mode',
};

export interface Design {
  id: keyof typeof DESIGN_LABELS;
  definitions: number;
  data: number;
  total: number;
}

export interface Comparison {
  /** Empty when no tool was called. */
  designs: Design[];
  assumptions: string[];
}

export function describeFidelity({ fidelity, share }: Relay): string {
  const label = FIDELITY_LABELS[fidelity];
  if (fidelity === 'exact' || fidelity === 'wrapped') return label;
  return `${label}, ${share > 0.99 ? 'over 99%' : formatShare(share)} of the source kept`;
}

export function describeTokens({ tokensRead, tokensWritten }: Relay): string {
  return `${formatCount(tokensRead)} read, ${formatCount(tokensWritten)} written`;
}

/** A design's total against the first one's, such as `97% less`. */
export function describeSaving({ id, total }: Design, [baseline]: Design[]): string {
  if (!baseline || id === baseline.id || baseline.total === 0) return '';
  if (total === baseline.total) return 'the same';
  const change = formatShare(Math.abs(total - baseline.total) / baseline.total);
  return `${change} ${total < baseline.total ? 'less' : 'more'}`;
}
