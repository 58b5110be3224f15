import { createHash } from 'node:crypto';
import { inTransaction, type Store } from '@/prisma-free-db/database';
import {
  findListing,
  getListing,
  type ListingRow,
  listingBefore,
  markListingsRead,
  recentTraceIds,
  saveSighting,
  tellingToolCalls,
  tracesWithUnreadListings,
} from '@/prisma-free-db/listings';
import { getTrace, type TraceRow } from '@/prisma-free-db/traces';
import { LoupeError } from '../../errors';
import { parseJson, stringifyJson } from '../../json/exact';
import type { JsonObject } from '../../json/value';
import { readAnswer } from '../../traces/stored-call';
import { countListing } from '../count';
import { withinDepth } from '../definition';
import type { AuditedServer, RecordedResult } from '../findings/check';
import type { ServerListing } from '../pricing';
import { sortedJson } from '../render-claude';
import { readListings, type SeenListing } from './trace-listings';

/** A changed definition or order is reported for this long, so that one more listing does not hide it. */
const NEWS_MS = 7 * 24 * 3_600_000;
const RECENT_TRACES = 20;
const CALLS_PER_TRACE = 200;
const RESULT_BYTES = 30_000_000;

function hashOf(parts: string[]): string {
  return parts.reduce((hash, part) => hash.update(part).update('\n'), createHash('sha256')).digest('base64');
}

function identify({ tools, instructions = '' }: ServerListing): { fingerprint: string; orderHash: string } {
  const texts = tools.map((tool) => sortedJson(tool));
  return {
    fingerprint: hashOf([JSON.stringify(instructions), ...texts.toSorted()]),
    orderHash: hashOf(texts),
  };
}

function keep(store: Store, { server, seenAt }: SeenListing): void {
  const tools = server.tools.map(withinDepth);
  const identity = identify(server);
  const known = findListing(store, server.name, identity.fingerprint);
  saveSighting(store, {
    ...identity,
    serverName: server.name,
    toolCount: tools.length,
    tokens: known?.tokens ?? countListing(tools).total,
    seenAt,
    cacheHints: server.cacheHints ? JSON.stringify(server.cacheHints) : null,
    instructions: server.instructions ?? null,
    tools: known?.tools ?? stringifyJson(tools),
  });
}

/**
 * Keeps each listing that the traces have shown since the last time, and says whether there were any.
 * Traces hold no credentials, so neither do these.
 */
export function keepListings(store: Store): boolean {
  const unread = tracesWithUnreadListings(store);
  for (const { traceId, readUpTo } of unread) {
    const trace = getTrace(store, traceId);
    for (const { seq, listing } of trace ? readListings(store, trace, readUpTo) : [])
      inTransaction(store, () => {
        if (listing) keep(store, listing);
        markListingsRead(store, traceId, seq);
      });
  }
  return unread.length > 0;
}

export function requireListing(store: Store, id: number): ListingRow {
  const row = getListing(store, id);
  if (row) return row;
  throw new LoupeError('not-found', `There is no kept listing ${id}.`, 'Choose the server again.');
}

export function serverOf({ serverName, tools, instructions, cacheHints }: ListingRow): AuditedServer {
  return {
    name: serverName,
    tools: parseJson(tools) as JsonObject[],
    instructions: instructions ?? undefined,
    cacheHints: cacheHints === null ? undefined : JSON.parse(cacheHints),
  };
}

function recordedResults(store: Store, traceIds: string[]): RecordedResult[] {
  const results: RecordedResult[] = [];
  let bytesLeft = RESULT_BYTES;
  for (const traceId of traceIds)
    for (const call of tellingToolCalls(store, traceId, CALLS_PER_TRACE)) {
      if (call.name === null || (call.responseBytes ?? 0) > bytesLeft) continue;
      bytesLeft -= call.responseBytes ?? 0;
      const response = withinDepth({ ...readAnswer(store, traceId, call) });
      results.push({ tool: call.name, response, call: { traceId, seq: call.seq } });
    }
  return results;
}

type Evidence = Pick<AuditedServer, 'previous' | 'wasReordered' | 'results'>;

/** What the store knows about a kept listing: what came before it, and how its tools have answered. */
export function evidenceOn(
  store: Store,
  row: ListingRow,
  traceIds = recentTraceIds(store, row.serverName, RECENT_TRACES),
): Evidence {
  const before = listingBefore(store, row);
  const isNews = (at: number): boolean => row.lastSeenAt - at < NEWS_MS;
  return {
    previous:
      before && isNews(Math.max(before.lastSeenAt, row.firstSeenAt))
        ? { ...serverOf(before), seenAt: before.lastSeenAt }
        : undefined,
    wasReordered: row.reorderedAt !== null && isNews(row.reorderedAt),
    results: recordedResults(store, traceIds),
  };
}

/** A trace's last whole listing, with the evidence of that trace's calls, or of all the server's recent ones. */
export function serverInTrace(
  store: Store,
  trace: TraceRow,
  results: 'own' | 'recent',
): AuditedServer | undefined {
  keepListings(store);
  let server: AuditedServer | undefined;
  for (const { listing } of readListings(store, trace)) server = listing?.server ?? server;
  if (!server) return undefined;
  const traceIds = results === 'own' ? [trace.id] : undefined;
  const row = findListing(store, server.name, identify(server).fingerprint);
  return {
    ...server,
    ...(row ? evidenceOn(store, row, traceIds) : { results: recordedResults(store, [trace.id]) }),
  };
}
