import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { definitionOf } from '../../lib/cost/definition';
import type { ClaudeFamily } from '../../lib/cost/models';
import { renderForClaude } from '../../lib/cost/render-claude';

const shared = resolve(import.meta.dirname, '../../../shared');
export const read = (path: string) => JSON.parse(readFileSync(join(shared, path), 'utf8'));

export const listingPath = (name: string) => join(shared, 'listings', `${name}.json`);
export const listingNames = readdirSync(join(shared, 'listings')).map((file) => basename(file, '.json'));
export const readListing = (name: string) => read(`listings/${name}.json`);
export const measuredPairs = read('tokens/measured.json').pairs;

export const REFERENCE_MODELS = { 'claude-3': 'claude-sonnet-4.5', 'claude-4.7': 'claude-opus-5' } as const;
export const FAMILIES = Object.keys(REFERENCE_MODELS) as ClaudeFamily[];

export interface Sample {
  /** The server, or the kind of text. */
  group: string;
  text: string;
  tokens: Record<string, number>;
}

const toolTokens = read('tokens/reference-tools.json');

export const toolSamples: Sample[] = listingNames.flatMap((group) =>
  readListing(group).tools.map((tool) => ({
    group,
    text: renderForClaude(definitionOf(tool)),
    tokens: toolTokens[group][tool.name],
  })),
);

/** In order of kind, so that every fifth one is a fair sample of each. */
export const textSamples: Sample[] = read('tokens/reference-texts.json')
  .map(({ kind, text, tokens }) => ({ group: kind, text, tokens }))
  .sort((a, b) => a.group.localeCompare(b.group));
