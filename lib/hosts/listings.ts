import type { Store } from '@/prisma-free-db/database';
import { getListing, listListings, recentTraceIds } from '@/prisma-free-db/listings';
import { getTrace, type TraceRow } from '@/prisma-free-db/traces';
import type { ServerListing } from '../cost/pricing';
import { keepListings, serverOf } from '../cost/stored/history';
import { readListings } from '../cost/stored/trace-listings';
import { maskConfig } from '../credentials/masked-config';
import { describeTarget } from '../servers/config';
import type { Definition } from './adapter';
import type { ToolsOf } from './check';
import { toolName } from './explain';
import type { Machine } from './machine';
import { serverConfigOf } from './server-config';

const TRACES_SEARCHED = 30;

interface KnownListing extends Pick<ServerListing, 'tools' | 'instructions'> {
  seenAt: number;
  /** It came from a server of the same name that is started another way, and may be another server. */
  isByName: boolean;
}

/** A server's tools as Loupe last saw them. Looking them up starts nothing. */
export type ListingOf = (definition: Definition) => KnownListing | undefined;

export const NO_LISTINGS: ListingOf = () => undefined;

function lastListingIn(store: Store, trace: TraceRow): KnownListing | undefined {
  const seen = [...readListings(store, trace)].findLast(({ listing }) => listing)?.listing;
  return seen && { ...seen.server, seenAt: seen.seenAt, isByName: false };
}

function ownListing(store: Store, machine: Machine, definition: Definition): KnownListing | undefined {
  const target = definition.launch && describeTarget(maskConfig(serverConfigOf(definition, machine)).config);
  for (const id of recentTraceIds(store, definition.name, TRACES_SEARCHED)) {
    const trace = getTrace(store, id);
    const listing =
      trace?.config && describeTarget(JSON.parse(trace.config)) === target && lastListingIn(store, trace);
    if (listing) return listing;
  }
  return undefined;
}

function listingNamed(store: Store, name: string): KnownListing | undefined {
  const summary = listListings(store, 1).find(({ serverName }) => serverName === name);
  const row = summary && getListing(store, summary.id);
  return row && { ...serverOf(row), seenAt: row.lastSeenAt, isByName: true };
}

export function storedListings(store: Store, machine: Machine): ListingOf {
  keepListings(store);
  const known = new Map<string, KnownListing | undefined>();
  return (definition) => {
    if (!known.has(definition.id))
      known.set(
        definition.id,
        ownListing(store, machine, definition) ?? listingNamed(store, definition.name),
      );
    return known.get(definition.id);
  };
}

/** Only a server's own listing can show that a rule matches none of its tools. */
export function toolNamesFrom(listingOf: ListingOf): ToolsOf {
  return (definition) => {
    const listing = listingOf(definition);
    return listing?.isByName ? undefined : listing?.tools.map(toolName);
  };
}
