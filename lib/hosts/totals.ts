import { PROFILE_IDS } from '../cost/hosts/profiles';
import type { ModelId } from '../cost/models';
import { priceServers } from '../cost/price';
import type { Pricing, ServerListing } from '../cost/pricing';
import type { Definition } from './adapter';
import type { Host } from './discover';
import { explainTools, toolName } from './explain';
import type { ListingOf } from './listings';
import type { HostId } from './model';

interface ServerTotal {
  id: string;
  name: string;
  toolCount: number;
  hiddenCount: number;
  atStart: number;
  onDemand: number;
  /** Its tools are known only from another server of the same name. */
  isByName: boolean;
}

export interface HostTotal extends Pick<Pricing, 'model' | 'contextWindow' | 'tokens'> {
  host: HostId;
  /** How the host loads definitions, in a sentence. */
  loading: string;
  servers: ServerTotal[];
  /** Active servers that are missing from the total, since their tools are not known yet. */
  unlisted: Pick<Definition, 'id' | 'name'>[];
}

/** What a host's active servers cost its main conversation, for the hosts whose loading is known. */
export function totalFor(host: Host, listingOf: ListingOf, model?: ModelId): HostTotal | undefined {
  const profile = PROFILE_IDS.find((id) => id === host.id);
  const active = host.definitions.filter(({ state, scope }) => state === 'active' && scope !== 'subagent');
  if (!profile || !host.loading || active.length === 0) return undefined;

  const listed = active.flatMap((definition): (ServerListing & { id: string; isByName: boolean })[] => {
    const { id, name, entry } = definition;
    const listing = listingOf(definition);
    if (!listing) return [];
    const judgements = explainTools(host, host.id, name, listing.tools);
    const hidden = listing.tools
      .filter((_tool, index) => judgements[index]?.verdict === 'hidden')
      .map(toolName);
    const alwaysLoad = typeof entry.alwaysLoad === 'boolean' ? entry.alwaysLoad : undefined;
    return [{ ...listing, id, name, hidden, alwaysLoad }];
  });
  const pricing = priceServers(listed, { ...host.loading.options, host: profile, model });
  const servers = listed.map(({ id, name, tools, hidden = [], isByName }, index) => {
    const { atStart = 0, onDemand = 0 } = pricing.servers[index] ?? {};
    return { id, name, toolCount: tools.length, hiddenCount: hidden.length, atStart, onDemand, isByName };
  });
  const unlisted = active
    .filter(({ id }) => !listed.some((one) => one.id === id))
    .map(({ id, name }) => ({ id, name }));
  const { contextWindow, tokens } = pricing;
  return {
    host: host.id,
    model: pricing.model,
    contextWindow,
    tokens,
    loading: host.loading.summary,
    servers,
    unlisted,
  };
}
