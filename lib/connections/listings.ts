import { LoupeError } from '../errors';
import { asArray, asNumber, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { METHOD_NOT_FOUND } from '../protocol/messages';
import { type Outcome, problemOf } from './outcome';

export const LISTS = {
  tools: { method: 'tools/list', field: 'tools', capability: 'tools' },
  resources: { method: 'resources/list', field: 'resources', capability: 'resources' },
  templates: { method: 'resources/templates/list', field: 'resourceTemplates', capability: 'resources' },
  prompts: { method: 'prompts/list', field: 'prompts', capability: 'prompts' },
} as const;

export type ListKind = keyof typeof LISTS;
export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

const MAX_PAGES = 10_000;

export interface Listing {
  /** As the server sent them, malformed ones too. */
  items: JsonValue[];
  /** Why the list may not be whole. */
  warning?: string;
  ttlMs?: number;
  cacheScope?: string;
}

/** Walks every page. A failure on a later page keeps the earlier ones. */
export async function fetchListing(
  kind: ListKind,
  isDeclared: boolean,
  request: (method: string, params?: JsonObject) => Promise<Outcome>,
): Promise<Listing> {
  const { method, field } = LISTS[kind];
  const listing: Listing = { items: [] };
  const seen = new Set<string>();
  for (let cursor: JsonValue | undefined; ;) {
    const outcome = await request(method, cursor === undefined ? undefined : { cursor });
    if (outcome.status !== 'ok') {
      const problem = problemOf(outcome, method);
      if (cursor !== undefined)
        return {
          ...listing,
          warning: `Page ${seen.size + 1} failed, so the list is not whole. ${problem.message}`,
        };
      const isNotOffered =
        outcome.status === 'error' &&
        (!isDeclared || asNumber(valueAt(outcome.error, 'code')) === METHOD_NOT_FOUND);
      if (isNotOffered && (!isDeclared || kind === 'templates')) return listing;
      throw LoupeError.from(problem);
    }
    const page = asArray(valueAt(outcome.result, field));
    if (!page) return { ...listing, warning: `The result of ${method} has no "${field}" list.` };
    cursor = valueAt(outcome.result, 'nextCursor') ?? undefined;
    const loops = cursor !== undefined && seen.has(String(cursor));
    const known = new Set(loops ? listing.items.map((item) => JSON.stringify(item)) : []);
    for (const item of page) if (!loops || !known.has(JSON.stringify(item))) listing.items.push(item);
    listing.ttlMs ??= asNumber(valueAt(outcome.result, 'ttlMs'));
    listing.cacheScope ??= asString(valueAt(outcome.result, 'cacheScope'));
    if (cursor === undefined) return listing;
    if (loops)
      return {
        ...listing,
        warning: `The server gave the cursor ${JSON.stringify(cursor)} twice, so its pages loop. Loupe stopped there.`,
      };
    if (seen.add(String(cursor)).size === MAX_PAGES)
      return { ...listing, warning: 'The list was cut at the limit of 10,000 pages.' };
  }
}
