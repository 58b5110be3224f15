import * as z from 'zod';
import { listItemsOf } from '../connections/list-items';
import { LIST_KINDS, type Listing } from '../connections/listings';
import { resultOf } from '../connections/outcome';
import type { ListingTokens } from '../cost/count';
import { countTools } from '../cost/counter';
import { LoupeError } from '../errors';
import { asArray, asObject, valueAt } from '../json/value';
import { jsonObject, procedure } from './procedure';

// `traceId` names the connection, so that a page never takes an old connection's list for a new one's.
const connectionKey = z.object({ serverId: z.string(), traceId: z.string() });
const listKey = connectionKey.extend({ kind: z.enum(LIST_KINDS) });

const tokensOf = new WeakMap<Listing, Promise<ListingTokens>>();

export const procedures = {
  /** Names and descriptions only; `definition` has the rest. */
  items: procedure(listKey, async ({ serverId, kind }, { hub }) => {
    const connection = hub.require(serverId);
    const { items, ...rest } = await connection.list(kind);
    return { ...rest, items: listItemsOf(kind, items, connection.mirrorsHeaders()) };
  }),

  definition: procedure(listKey.extend({ key: z.string() }), async ({ serverId, kind, key }, { hub }) => {
    const { items } = await hub.require(serverId).list(kind);
    const item = items[listItemsOf(kind, items, false).findIndex((listed) => listed.key === key)];
    if (item === undefined)
      throw new LoupeError(
        'not-found',
        `The server does not list "${key}".`,
        'Choose another from the list.',
      );
    return asObject(item) ?? {};
  }),

  /** Estimated for the default model, in the listing's order. */
  tokens: procedure(connectionKey, async ({ serverId }, { hub }) => {
    const listing = await hub.require(serverId).list('tools');
    const tokens = tokensOf.get(listing) ?? countTools(listing.items.map((item) => asObject(item) ?? {}));
    tokensOf.set(listing, tokens);
    return tokens;
  }),

  refresh: procedure(z.object({ serverId: z.string() }), ({ serverId }, { hub }) =>
    hub.require(serverId).forgetLists(),
  ),

  /** `params` are those of `completion/complete`. */
  complete: procedure(
    z.object({ serverId: z.string(), params: jsonObject }),
    async ({ serverId, params }, { hub }) => {
      const result = resultOf(
        await hub.require(serverId).request('completion/complete', params),
        'completion/complete',
      );
      return (asArray(valueAt(result, 'completion', 'values')) ?? []).map(String);
    },
  ),
};
