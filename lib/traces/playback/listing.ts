import type { Store } from '@/prisma-free-db/database';
import { lastToolPage } from '@/prisma-free-db/inspection';
import { asArray, asString, isJsonObject, type JsonObject, valueAt } from '../../json/value';
import { readAnswer, readRequest } from '../stored-call';

export interface Listing {
  /** The request for its first page. */
  seq: number;
  tools: JsonObject[];
}

/** The tools as the client knew them just after this event, from all the pages that it had by then. */
export function listingAt(store: Store, traceId: string, seq: number): Listing | undefined {
  const pages: JsonObject[][] = [];
  let first: number | undefined;
  for (let page = lastToolPage(store, traceId, seq); page; page = lastToolPage(store, traceId, page.seq)) {
    const tools = asArray(valueAt(readAnswer(store, traceId, page)?.result, 'tools')) ?? [];
    pages.unshift(tools.filter(isJsonObject));
    first = page.seq;
    if (valueAt(readRequest(store, traceId, page), 'params', 'cursor') == null) break;
  }
  return first === undefined ? undefined : { seq: first, tools: pages.flat() };
}

export function nameOfTool(tool: JsonObject): string {
  return asString(tool.name) ?? '';
}

export interface ListedTool {
  name: string;
  /** Against the listing before this one. */
  change?: 'added' | 'removed' | 'changed';
}

export function toolsAt(store: Store, traceId: string, seq: number): ListedTool[] {
  const listing = listingAt(store, traceId, seq);
  if (!listing) return [];
  const definitions = (tools: JsonObject[]): Map<string, string> =>
    new Map(tools.map((tool) => [nameOfTool(tool), JSON.stringify(tool)]));
  const now = definitions(listing.tools);
  const before = definitions(listingAt(store, traceId, listing.seq)?.tools ?? listing.tools);
  return [...new Set([...now.keys(), ...before.keys()])].map((name): ListedTool => {
    if (!now.has(name)) return { name, change: 'removed' };
    if (!before.has(name)) return { name, change: 'added' };
    return now.get(name) === before.get(name) ? { name } : { name, change: 'changed' };
  });
}
