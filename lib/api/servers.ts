import * as z from 'zod';
import { lastOutput } from '@/prisma-free-db/events';
import { getTrace } from '@/prisma-free-db/traces';
import type { Connection } from '../connections/connection';
import { type Deprecation, deprecationsIn } from '../connections/deprecations';
import type { ServerIdentity } from '../connections/handshake';
import type { LinkState } from '../connections/link';
import { signOut } from '../connections/oauth/saved-grant';
import type { ResourceWatch } from '../connections/subscriptions';
import { maskConfig } from '../credentials/masked-config';
import { LoupeError, type Problem } from '../errors';
import { LOG_LEVELS, type LogLevel } from '../protocol/revisions';
import { type ApprovalRequest, approvalNeededFor, approve } from '../servers/approvals';
import type { CatalogEntry } from '../servers/catalog';
import { serverConfigSchema } from '../servers/config-schema';
import { resolveConfig } from '../servers/environment';
import type { ServerDraft } from '../servers/pasted-snippets';
import { type Loupe, noInput, procedure } from './procedure';

export interface ConnectionView {
  state: LinkState;
  traceId: string;
  identity?: ServerIdentity;
  problem?: Problem;
  /** What a failed server last wrote outside the protocol. */
  lastWords: string[];
  signInUrl?: string;
  isSignedIn: boolean;
  logLevel?: LogLevel;
  watched: ResourceWatch[];
  deprecations: Deprecation[];
}

/** Its `config` is masked. */
export interface ServerView extends CatalogEntry {
  approval?: ApprovalRequest;
  connection?: ConnectionView;
}

function connectionView(connection: Connection, { store }: Loupe): ConnectionView {
  const { link, trace, signInUrl, isSignedIn, logLevel } = connection;
  return {
    state: link.state,
    traceId: trace.id,
    identity: link.identity,
    problem: link.problem,
    lastWords: link.state === 'failed' ? lastOutput(store, trace.id) : [],
    signInUrl,
    isSignedIn,
    logLevel,
    watched: [...connection.subscriptions.resources.values()],
    deprecations: deprecationsIn(connection),
  };
}

function serverView(entry: CatalogEntry, loupe: Loupe): ServerView {
  const connection = loupe.hub.find(entry.id);
  return {
    ...entry,
    config: maskConfig(entry.config).config,
    approval: entry.origin === 'discovered' ? approvalNeededFor(loupe.store, entry.config) : undefined,
    connection: connection && connectionView(connection, loupe),
  };
}

const serverKey = z.object({ id: z.string() });

export const procedures = {
  list: procedure(noInput, async (_input, loupe) =>
    (await loupe.catalog.list()).map((entry) => serverView(entry, loupe)),
  ),

  get: procedure(serverKey, async ({ id }, loupe) => serverView(await loupe.catalog.get(id), loupe)),

  /** Reads what was pasted into the add box. It saves and starts nothing. */
  parse: procedure(z.object({ text: z.string() }), async ({ text }, { catalog }): Promise<ServerDraft[]> => {
    const { parsePasted } = await import('../servers/pasted');
    return parsePasted(text).map(({ name, config }) => ({ name: catalog.freeName(name), config }));
  }),

  /** A trace's server as a draft, for the user to review in the server dialog and save. */
  fromTrace: procedure(z.object({ traceId: z.string() }), ({ traceId }, { store, catalog }): ServerDraft => {
    const trace = getTrace(store, traceId);
    const config = serverConfigSchema.safeParse(JSON.parse(trace?.config ?? 'null')).data;
    if (!trace || !config)
      throw new LoupeError(
        'not-found',
        'This trace does not say how to reach its server.',
        'Add the server on the Servers screen.',
      );
    return { name: catalog.freeName(trace.serverName), config };
  }),

  save: procedure(
    z.object({
      name: z.string().trim().min(1).max(100),
      config: serverConfigSchema,
      replacing: z.string().optional(),
    }),
    async ({ name, config, replacing }, { catalog, hub, announce }) => {
      const { id } = await catalog.save(name, config, replacing);
      await hub.disconnect(replacing ?? id);
      announce('servers');
      return { id };
    },
  ),

  remove: procedure(serverKey, async ({ id }, { catalog, hub }) => {
    await catalog.remove(id);
    await hub.disconnect(id);
  }),

  /** Returns at once; the server's state tells how it goes. `approving` is the fingerprint that the user was shown. */
  connect: procedure(
    serverKey.extend({ approving: z.string().optional() }),
    async ({ id, approving }, loupe) => {
      const entry = await loupe.catalog.get(id);
      if (approving !== undefined) approve(loupe.store, entry.config, approving);
      await loupe.hub.connect(id);
      return serverView(entry, loupe);
    },
  ),

  disconnect: procedure(serverKey, ({ id }, { hub }) => hub.disconnect(id)),

  signOut: procedure(serverKey, async ({ id }, { catalog, hub }) => {
    const config = resolveConfig(await catalog.unlock(await catalog.get(id)));
    await hub.disconnect(id);
    if (config.transport !== 'stdio') await signOut(config.url);
  }),

  setLogLevel: procedure(serverKey.extend({ level: z.enum(LOG_LEVELS) }), ({ id, level }, { hub }) =>
    hub.require(id).setLogLevel(level),
  ),

  watchResource: procedure(
    serverKey.extend({ uri: z.string(), isWatched: z.boolean() }),
    async ({ id, uri, isWatched }, { hub, announce }) => {
      await hub.require(id).subscriptions.setWatched(uri, isWatched);
      announce('servers');
    },
  ),
};
