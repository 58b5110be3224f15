import { formatCount } from '../format';
import { asObject, type JsonObject, valueAt } from '../json/value';
import { countDefinition, countText } from './count';
import { type Definition, definitionOf, withinDepth } from './definition';
import { modelNames } from './hosts/names';
import { keptInstructions, type Placement, type Presented, present } from './hosts/present';
import { HOST_PROFILES, type HostLimits, hostLimits, type ProfileId } from './hosts/profiles';
import { MODELS, type ModelId } from './models';
import { splitTokens } from './parts';
import {
  isSent,
  type Pricing,
  type PricingOptions,
  type ServerCost,
  type ServerListing,
  sumOf,
  type ToolCost,
} from './pricing';
import { type SchemaNode, schemaNodes } from './schema-nodes';

/** A tool with all that was worked out to price it, which the findings use again. */
export interface PricedTool {
  /** As listed, unless it nested too deeply. */
  tool: JsonObject;
  isTooDeep: boolean;
  nodes: SchemaNode[];
  placement: Placement;
  presented: Presented;
  /** Its tokens by the offline count, from which savings are measured. */
  estimate: number;
  cost: ToolCost;
}

export interface Priced {
  pricing: Pricing;
  limits: HostLimits;
  servers: Array<{ listing: ServerListing; tools: PricedTool[] }>;
}

/** Exact counts, which take the place of estimates wherever they exist. */
export interface KnownCounts {
  preamble(model: ModelId): number | undefined;
  tool(model: ModelId, definition: Definition): number | undefined;
}

interface Setting {
  known?: KnownCounts;
  host: ProfileId;
  model: ModelId;
  limits: HostLimits;
}

const AUTO_PERCENT = 10;

function limitsFor(host: ProfileId, { hostVersion, descriptionLimit }: PricingOptions): HostLimits {
  const limits = hostLimits(host, hostVersion);
  if (descriptionLimit === undefined || limits.descriptionChars === undefined) return limits;
  return {
    ...limits,
    descriptionChars: descriptionLimit,
    deferredDescriptionChars: descriptionLimit,
    instructionChars: descriptionLimit,
  };
}

function mayDefer(tool: JsonObject, { alwaysLoad }: ServerListing, { host, limits }: Setting): boolean {
  if (host !== 'claude-code') return limits.deferral !== undefined;
  if (alwaysLoad === false && limits.serverCanDefer) return true;
  return !alwaysLoad && valueAt(tool, '_meta', 'anthropic/alwaysLoad') !== true;
}

function refusalOf({ tools }: ServerListing, { toolsPerServer = Infinity }: HostLimits): string | undefined {
  return tools.length > toolsPerServer
    ? `its server lists over ${formatCount(toolsPerServer)} tools`
    : undefined;
}

function priceTool(
  listed: JsonObject,
  placement: Placement,
  { model, known }: Setting,
  { isHidden, refusal }: { isHidden: boolean; refusal?: string },
): PricedTool {
  const tool = withinDepth(listed);
  const { name, description, schema } = definitionOf(tool);
  const presented = present(tool, placement);
  const { definition, descriptionLimit } = presented;
  const dropped = refusal ?? presented.dropped;
  const nodes = schemaNodes(schema);
  const estimate = countDefinition(definition, model);
  const exact = known?.tool(model, definition);
  const tokens = exact ?? estimate;
  const parts = splitTokens(
    definition,
    definition.schema === schema ? nodes : schemaNodes(definition.schema),
    tokens,
    model,
  );

  let state: ToolCost['state'] = placement.isDeferred ? 'deferred' : 'upfront';
  if (dropped) state = 'dropped';
  if (isHidden) state = 'hidden';
  let atStart = state === 'upfront' ? tokens : 0;
  if (state === 'deferred' && placement.limits.deferral === 'tool-names')
    atStart = countText(`${definition.name}\n`, model);

  const cost: ToolCost = {
    server: placement.server,
    name,
    modelName: definition.name,
    state,
    dropped,
    tokens,
    isExact: exact === undefined ? undefined : true,
    atStart,
    parts,
    descriptionChars: description.length,
    descriptionLimit,
  };
  return { tool, isTooDeep: tool !== listed, nodes, placement, presented, estimate, cost };
}

function priceTools(
  listings: ServerListing[],
  setting: Setting,
  version: string | undefined,
  defers: boolean,
): Priced['servers'] {
  const { host, limits } = setting;
  const names = listings.flatMap(({ name, tools }) =>
    tools.map((tool) => ({ server: name, tool: definitionOf(tool).name })),
  );
  const fullNames = modelNames(host, names, version);
  let next = 0;
  return listings.map((listing) => {
    const hidden = new Set(listing.hidden);
    const refusal = refusalOf(listing, limits);
    const tools = listing.tools.map((entry) => {
      const tool = asObject(entry) ?? {};
      const isDeferred = defers && mayDefer(tool, listing, setting);
      const placement = {
        host,
        limits,
        server: listing.name,
        modelName: fullNames[next++] ?? '',
        isDeferred,
      };
      return priceTool(tool, placement, setting, { isHidden: hidden.has(definitionOf(tool).name), refusal });
    });
    return { listing, tools };
  });
}

function deferredTokens(tools: PricedTool[]): number {
  return sumOf(tools, ({ cost }) => (cost.state === 'deferred' ? cost.tokens : 0));
}

function priceServer({ listing, tools }: Priced['servers'][number], { model, limits }: Setting): ServerCost {
  const { name, instructions = '' } = listing;
  const kept = keptInstructions(instructions, limits);
  const refused = refusalOf(listing, limits);
  const onDemand = deferredTokens(tools);
  // Codex's search tool names each server that it can search.
  const heading = limits.deferral === 'server-names' && onDemand > 0 ? countText(`- ${name}: \n`, model) : 0;
  const tokens = countText(kept, model);
  const paid = limits.sendsInstructions && !refused ? tokens + heading : 0;
  return {
    name,
    toolCount: tools.length,
    atStart: sumOf(tools, ({ cost }) => cost.atStart) + paid,
    onDemand,
    instructions: { tokens, chars: instructions.length, keptChars: kept.length },
    refused,
  };
}

export function priceInDetail(
  listings: ServerListing[],
  options: PricingOptions = {},
  known?: KnownCounts,
): Priced {
  const { host = 'api', hostVersion, loading = 'deferred', autoPercent = AUTO_PERCENT } = options;
  const model = options.model ?? HOST_PROFILES[host].defaultModel;
  const contextWindow = options.contextWindow ?? MODELS[model].contextWindow;
  const setting = { host, model, known, limits: limitsFor(host, options) };

  let servers = priceTools(listings, setting, hostVersion, loading !== 'upfront');
  const deferrable = sumOf(servers, ({ tools }) => deferredTokens(tools));
  if (loading === 'auto' && deferrable < (contextWindow * autoPercent) / 100)
    servers = priceTools(listings, setting, hostVersion, false);

  const costs = servers.flatMap(({ tools }) => tools.map(({ cost }) => cost));
  const serverCosts = servers.map((server) => priceServer(server, setting));
  const sent = costs.filter(isSent);
  const preamble = sent.length > 0 ? (known?.preamble(model) ?? MODELS[model].preamble) : 0;
  const isExact = sent.length > 0 && sent.every((cost) => cost.isExact);
  const tools = sumOf(costs, ({ atStart }) => atStart);
  const total = preamble + sumOf(serverCosts, ({ atStart }) => atStart);
  const onDemand = sumOf(serverCosts, (server) => server.onDemand);
  const tokens = { total, preamble, tools, instructions: total - preamble - tools, onDemand };
  return {
    pricing: { model, host, hostVersion, contextWindow, isExact, tokens, servers: serverCosts, tools: costs },
    limits: setting.limits,
    servers,
  };
}

/** What these servers cost together under one host. It blocks; the dashboard calls `counter.ts` instead. */
export function priceServers(listings: ServerListing[], options: PricingOptions = {}): Pricing {
  return priceInDetail(listings, options).pricing;
}
