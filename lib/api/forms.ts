import * as z from 'zod';
import { deleteSavedCall, listSavedCalls, putSavedCall } from '@/prisma-free-db/saved-calls';
import type { Hub } from '../connections/hub';
import { maskConfig } from '../credentials/masked-config';
import { Masker } from '../credentials/masker';
import { checkArguments, exampleArguments } from '../forms/check';
import { copyAs } from '../forms/copy-as';
import { parseJson, stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import { credentialsFor } from '../servers/environment';
import { jsonValue, procedure } from './procedure';

const toolKey = z.object({ serverId: z.string(), tool: z.string() });
const savedKey = toolKey.extend({ name: z.string().trim().min(1).max(100) });

async function inputSchemaOf(hub: Hub, { serverId, tool }: z.output<typeof toolKey>): Promise<JsonValue> {
  return (await hub.require(serverId).findTool(tool))?.inputSchema ?? {};
}

export const procedures = {
  /** The arguments come as text, since the page caches by input and a cache key would round their numbers. */
  check: procedure(toolKey.extend({ argumentsJson: z.string() }), async (input, { hub }) =>
    checkArguments(await inputSchemaOf(hub, input), parseJson(input.argumentsJson)),
  ),

  example: procedure(toolKey, async (input, { hub }) => exampleArguments(await inputSchemaOf(hub, input))),

  copyAs: procedure(toolKey.extend({ args: jsonValue }), async (input, { hub, catalog }) => {
    const connection = hub.require(input.serverId);
    const { origin, name } = await catalog.get(input.serverId);
    const masker = new Masker();
    masker.add(credentialsFor(connection.config));
    return copyAs({
      config: maskConfig(connection.config).config,
      savedName: origin === 'saved' || origin === 'demo' ? name : undefined,
      revision: (await connection.ready()).revision,
      isSignedIn: connection.isSignedIn,
      tool: input.tool,
      inputSchema: await inputSchemaOf(hub, input),
      args: parseJson(masker.mask(stringifyJson(input.args))),
    });
  }),

  saved: procedure(toolKey, (key, { store }) => listSavedCalls(store, key)),

  /** Replaces a saved call of the same name. */
  save: procedure(savedKey.extend({ args: jsonValue }), ({ name, args, ...key }, { store, announce }) => {
    putSavedCall(store, key, { name, argumentsJson: stringifyJson(args) });
    announce('saved-calls');
  }),

  forget: procedure(savedKey, ({ name, ...key }, { store, announce }) => {
    deleteSavedCall(store, key, name);
    announce('saved-calls');
  }),
};
