import type { JsonObject } from '../json/value';
import { definitionOf, withinDepth } from './definition';
import { priceServers } from './price';
import { type Pricing, type PricingOptions, type ServerListing, sumOf } from './pricing';
import { sortedJson } from './render-claude';
import { type Change, schemaChanges } from './schema-changes';

export interface ToolChange {
  name: string;
  kind: 'added' | 'removed' | 'changed';
  tokensBefore: number;
  tokensAfter: number;
  isBreaking: boolean;
  changes: Change[];
  /** Both texts, when the description changed. */
  description?: { before: string; after: string };
}

export interface ListingChanges {
  tokens: { before: number; after: number; change: number; onDemandChange: number };
  /** Breaking changes first, then by the change in tokens. */
  tools: ToolChange[];
  breaking: number;
}

/** One side of a comparison. An earlier report has only figures, so its definitions can't be compared. */
export interface Snapshot {
  total: number;
  onDemand: number;
  tools: Map<string, { tokens: number; tool?: JsonObject }>;
}

export function snapshotOf(listing: ServerListing, options: PricingOptions, pricing?: Pricing): Snapshot {
  const { tokens, tools } = pricing ?? priceServers([listing], options);
  return {
    total: tokens.total,
    onDemand: tokens.onDemand,
    tools: new Map(
      tools.map((cost, index) => [cost.name, { tokens: cost.tokens, tool: listing.tools[index] }]),
    ),
  };
}

export function changedFields(before: JsonObject, after: JsonObject): string[] {
  const fields = new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})]);
  return [...fields].filter((field) => sortedJson(before?.[field]) !== sortedJson(after?.[field]));
}

function fieldChanges(field: string, before: JsonObject, after: JsonObject): Change[] {
  const [old, current] = [before[field], after[field]];
  if (field === 'outputSchema' && old && !current)
    return [{ message: 'The outputSchema was removed.', isBreaking: true }];
  const side = ({ inputSchema: 'input', outputSchema: 'output' } as const)[field];
  const found =
    (side === 'input' || side === 'output') && old && current ? schemaChanges(side, old, current) : [];
  return found.length > 0 ? found : [{ message: `The ${field} changed.`, isBreaking: false }];
}

function definitionChanges(
  before: JsonObject,
  after: JsonObject,
): Pick<ToolChange, 'changes' | 'description'> {
  const [old, current] = [withinDepth(before), withinDepth(after)];
  const fields = changedFields(old, current);
  const description = { before: definitionOf(old).description, after: definitionOf(current).description };
  return {
    changes: fields.flatMap((field) => fieldChanges(field, old, current)).sort(breakingFirst),
    description: description.before === description.after ? undefined : description,
  };
}

function breakingFirst(a: { isBreaking: boolean }, b: { isBreaking: boolean }): number {
  return Number(b.isBreaking) - Number(a.isBreaking);
}

export function compareSnapshots(before: Snapshot, after: Snapshot): ListingChanges {
  const tools: ToolChange[] = [];
  for (const name of new Set([...before.tools.keys(), ...after.tools.keys()])) {
    const [old, current] = [before.tools.get(name), after.tools.get(name)];
    const figures = { name, tokensBefore: old?.tokens ?? 0, tokensAfter: current?.tokens ?? 0 };
    if (!old || !current) {
      tools.push({ ...figures, kind: old ? 'removed' : 'added', isBreaking: !current, changes: [] });
      continue;
    }
    const found = old.tool && current.tool ? definitionChanges(old.tool, current.tool) : { changes: [] };
    if (found.changes.length > 0 || old.tokens !== current.tokens)
      tools.push({
        ...figures,
        kind: 'changed',
        isBreaking: found.changes.some((change) => change.isBreaking),
        ...found,
      });
  }
  const shift = (tool: ToolChange): number => Math.abs(tool.tokensAfter - tool.tokensBefore);
  return {
    tokens: {
      before: before.total,
      after: after.total,
      change: after.total - before.total,
      onDemandChange: after.onDemand - before.onDemand,
    },
    tools: tools.sort((a, b) => breakingFirst(a, b) || shift(b) - shift(a)),
    breaking: sumOf(tools, ({ isBreaking }) => Number(isBreaking)),
  };
}
