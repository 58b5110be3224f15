import type { JsonObject } from '../json/value';
import type { ProfileId } from './hosts/profiles';
import type { ModelId } from './models';

// What `priceServers` takes and gives. The page imports these too.

export interface ServerListing {
  /** The server's key in the host's config, from which its tools' names are made. */
  name: string;
  tools: JsonObject[];
  instructions?: string;
  /** Claude Code's `alwaysLoad` on the server's entry. */
  alwaysLoad?: boolean;
  /** The names of tools that the user hid or switched off. */
  hidden?: string[];
}

export const LOADINGS = ['deferred', 'upfront', 'auto'] as const;
export type Loading = (typeof LOADINGS)[number];

export interface PricingOptions {
  /** `api` by default: the listing as it is, with nothing cut or deferred. */
  host?: ProfileId;
  /** The newest known by default. */
  hostVersion?: string;
  /** The host's usual model by default. */
  model?: ModelId;
  /** A host defers by default. `auto` defers only once the definitions reach `autoPercent` of the window. */
  loading?: Loading;
  autoPercent?: number;
  contextWindow?: number;
  /** Replaces the host's cuts of descriptions and instructions, as Claude Code's own setting does. */
  descriptionLimit?: number;
}

export const PARTS = ['name', 'description', 'parameters', 'structure'] as const;
export type Part = (typeof PARTS)[number];

export const PART_LABELS: Record<Part, string> = {
  name: 'Name',
  description: 'Description',
  parameters: 'Parameter descriptions',
  structure: 'Schema structure',
};

export interface ToolCost {
  server: string;
  name: string;
  modelName: string;
  state: 'upfront' | 'deferred' | 'dropped' | 'hidden';
  /** Why the host leaves it out. */
  dropped?: string;
  /** The whole definition, as the host would send it. */
  tokens: number;
  /** Whether Anthropic's API gave that count. */
  isExact?: true;
  /** Its share of the total: all its tokens, only its name's, or none. */
  atStart: number;
  /** These add up to `tokens`. */
  parts: Record<Part, number>;
  descriptionChars: number;
  /** The host cuts the description here. */
  descriptionLimit?: number;
}

export interface ServerCost {
  name: string;
  toolCount: number;
  /** Its tools and instructions at the start. */
  atStart: number;
  onDemand: number;
  instructions: { tokens: number; chars: number; keptChars: number };
  /** Why the host loads none of its tools. */
  refused?: string;
}

export interface Pricing {
  model: ModelId;
  host: ProfileId;
  hostVersion?: string;
  contextWindow: number;
  /** Whether Anthropic's API counted every definition. */
  isExact: boolean;
  tokens: {
    /** Paid before the first prompt: `preamble`, `tools` and `instructions`. */
    total: number;
    preamble: number;
    tools: number;
    /** None under `api`, which has no place for them. */
    instructions: number;
    /** Paid on top if the model loads every deferred tool. */
    onDemand: number;
  };
  servers: ServerCost[];
  /** In the order of the servers and their listings. */
  tools: ToolCost[];
}

export function isSent({ state }: ToolCost): boolean {
  return state === 'upfront' || state === 'deferred';
}

export function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}
