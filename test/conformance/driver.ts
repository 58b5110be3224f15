// The program that the client suite tests: Loupe's own connection, with a user who agrees to everything.
import Database from 'better-sqlite3';
import { Connection, openConnectionTrace } from '@/lib/connections/connection';
import { asObject, type JsonObject, valueAt } from '@/lib/json/value';
import { samplingAnswer, withDefaults } from '@/lib/protocol/input-answers';
import type { ServerConfig } from '@/lib/servers/config';
import { TraceWriter } from '@/lib/traces/writer';

// The suite starts some 40 clients at once, which on few cores outlasts its servers' idle timeouts. They take turns.
const turn = new Database('turn.lock', { timeout: 600_000 }).exec('BEGIN EXCLUSIVE');

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const config: ServerConfig = {
  transport: 'http',
  url: process.argv.at(-1)!,
  oauth: {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  },
};

const SAMPLES: JsonObject = { string: 'us-west1', number: 2, integer: 3, boolean: true };

function requiredValues(schema: unknown) {
  const names = (valueAt(schema, 'required') ?? []) as string[];
  return Object.fromEntries(
    names.map((name) => [name, SAMPLES[String(valueAt(schema, 'properties', name, 'type'))]]),
  );
}

const connection = new Connection({
  config,
  trace: openConnectionTrace(new TraceWriter(), { source: 'cli', serverName: 'conformance', config }),
  // The browser's part: follow the redirect back to Loupe.
  offerSignIn: (url) => void fetch(url).catch(() => connection.close()),
  answerInput: async ({ method, params: { requestedSchema } }) =>
    method === 'sampling/createMessage'
      ? samplingAnswer('Yes.')
      : {
          action: 'accept',
          content: { ...requiredValues(requestedSchema), ...withDefaults(requestedSchema, {}) },
        },
});

try {
  const { capabilities } = await connection.ready();
  const tools = (await connection.list('tools')).items.map((tool) => asObject(tool)!);
  const calls =
    context.toolCalls ??
    tools.map(({ name, inputSchema }) => ({ name, arguments: requiredValues(inputSchema) }));
  for (const call of calls)
    await connection.startTool(call.name, call.arguments).then(({ outcome }) => outcome, console.error);
  if (capabilities.resources)
    for (const resource of (await connection.list('resources')).items)
      await connection.request('resources/read', { uri: valueAt(resource, 'uri') });
  if (capabilities.prompts)
    for (const prompt of (await connection.list('prompts')).items)
      await connection.request('prompts/get', { name: valueAt(prompt, 'name') });
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
await connection.close();
turn.close();
