import * as z from 'zod';
import { deleteScript, getScript, listRunTraces, listScripts, saveScript } from '@/prisma-free-db/scripts';
import type { Connection } from '../connections/connection';
import { LoupeError } from '../errors';
import { prepareChecks } from '../forms/check';
import { gatewayOffer } from '../scripts/gateway/host-entry';
import { HostedRun } from '../scripts/hosted-run';
import { LIMIT_NAMES, limitsFrom, MAX_RUNS_AT_ONCE } from '../scripts/limits';
import { CONSENT_ANSWERS } from '../scripts/permissions';
import { summariseCalls } from '../scripts/report';
import { openRunTrace } from '../scripts/run-trace';
import { listTools, type ScriptServer } from '../scripts/servers';
import { readRun, type StoredRun } from '../scripts/stored-run';
import { toolMenus } from '../scripts/tool-menu';
import { checkScript, declarationsFor, refuseLongScript } from '../scripts/typecheck';
import { requireTrace } from '../traces/library';
import { Recent } from '../traces/recent';
import { type Loupe, noInput, procedure } from './procedure';

const RUNS_LISTED = 100;

/** By the run's trace. One that has ended is read from the store. */
const hosted = new Map<string, HostedRun>();
const stored = new Recent<StoredRun | undefined>(2);

const scriptName = z.string().trim().min(1).max(100);
const serverIds = z.array(z.string());
const runKey = z.object({ traceId: z.string() });
const questionKey = runKey.extend({ id: z.int() });
// `traceId` names the connection, so that a page never takes an old connection's types for a new one's.
const connections = z.array(z.object({ serverId: z.string(), traceId: z.string() }));

async function bind(
  ids: string[],
  { catalog }: Loupe,
  reach: (serverId: string) => Connection | Promise<Connection>,
): Promise<ScriptServer[]> {
  const entries = await Promise.all([...new Set(ids)].map((id) => catalog.get(id)));
  const twice = entries.find((entry) =>
    entries.some((other) => other !== entry && other.name === entry.name),
  );
  if (twice)
    throw new LoupeError('usage', `Two servers are both named "${twice.name}".`, 'Take one of them out.');
  return Promise.all(
    entries.map(async ({ id, name }) => ({ name, serverId: id, connection: await reach(id) })),
  );
}

async function listingsOf(keys: z.output<typeof connections>, loupe: Loupe): ReturnType<typeof listTools> {
  const ids = keys.map(({ serverId }) => serverId);
  return listTools(await bind(ids, loupe, (id) => loupe.hub.require(id)));
}

function findRun(traceId: string, { store }: Loupe): StoredRun {
  const live = hosted.get(traceId);
  if (live) return { source: live.source, report: live.script.report };
  const trace = requireTrace(store, traceId);
  const run = stored.use([traceId, trace.eventCount, trace.ending], () => readRun(store, trace));
  if (run) return run;
  throw new LoupeError('not-found', `Trace ${traceId} is not a script's run.`, 'Choose one under Runs.');
}

function requireHosted(traceId: string): HostedRun {
  const run = hosted.get(traceId);
  if (!run) throw new LoupeError('not-found', 'The run has ended.');
  return run;
}

const startInput = z.object({
  name: scriptName,
  source: z.string(),
  serverIds,
  /** The consent, as `SERVER/TOOL`. The user is asked about any other call. */
  allowed: z.array(z.string()),
  limits: z.partialRecord(z.enum(LIMIT_NAMES), z.number()).default({}),
});

async function start(input: z.output<typeof startInput>, loupe: Loupe): Promise<{ traceId: string }> {
  const { name, source, allowed } = input;
  refuseLongScript(source);
  const limits = limitsFrom(input.limits);
  const servers = await bind(input.serverIds, loupe, (id) => loupe.hub.connect(id));
  const listings = await listTools(servers);
  if (hosted.size >= MAX_RUNS_AT_ONCE)
    throw new LoupeError(
      'limit',
      `${MAX_RUNS_AT_ONCE} scripts are running, which is the limit.`,
      'Stop one of them under Runs.',
    );
  const trace = openRunTrace(loupe.writer, name, servers);
  const onChange = (): void => loupe.announce('scripts');
  const consent = { all: false, allowed };
  const run = new HostedRun({ source, servers, listings, trace, limits, consent, onChange });
  hosted.set(trace.id, run);
  void run.ended.then(() => {
    hosted.delete(trace.id);
    onChange();
  });
  return { traceId: trace.id };
}

export const procedures = {
  list: procedure(noInput, (_input, { store }) => listScripts(store)),

  get: procedure(z.object({ name: z.string() }), ({ name }, { store }) => {
    const script = getScript(store, name);
    if (script) return { source: script.source, serverIds: JSON.parse(script.serverIds) as string[] };
    throw new LoupeError('not-found', `There is no saved script named ${name}.`, 'It may have been deleted.');
  }),

  save: procedure(
    z.object({ name: scriptName, source: z.string(), serverIds, replaces: z.boolean() }),
    ({ name, source, serverIds: ids, replaces }, { store, announce }) => {
      refuseLongScript(source);
      if (!replaces && getScript(store, name))
        throw new LoupeError('conflict', `There is already a script named ${name}.`, 'Choose another name.');
      saveScript(store, { name, source, serverIds: JSON.stringify(ids), savedAt: Date.now() });
      announce('scripts');
      return { name };
    },
  ),

  remove: procedure(z.object({ name: z.string() }), ({ name }, { store, announce }) => {
    deleteScript(store, name);
    announce('scripts');
  }),

  /** What the editor and the tool list need of these connections. */
  types: procedure(z.object({ connections }), async (input, loupe) => {
    prepareChecks();
    const listings = await listingsOf(input.connections, loupe);
    return { declarations: await declarationsFor(listings), servers: toolMenus(listings) };
  }),

  /** The very check that a run makes. Without `connections`, only the syntax is checked. */
  check: procedure(
    z.object({ source: z.string(), connections: connections.optional() }),
    async (input, loupe) =>
      checkScript(input.source, input.connections && (await listingsOf(input.connections, loupe))),
  ),

  gateway: procedure(z.object({ serverIds, allowed: z.array(z.string()) }), async (input, { catalog }) =>
    gatewayOffer(await Promise.all(input.serverIds.map((id) => catalog.get(id))), input.allowed),
  ),

  /** Connects the servers, and returns as soon as the run has begun. */
  start: procedure(startInput, start),

  stop: procedure(runKey, ({ traceId }) => hosted.get(traceId)?.script.cancel()),

  runs: procedure(noInput, (_input, { store }) =>
    listRunTraces(store, RUNS_LISTED).map(({ id, name, startedAt, ending, serverName, errorCount }) => ({
      id,
      name,
      startedAt,
      serverName,
      errorCount,
      isRunning: ending === null,
      isAsking: hosted.get(id)?.question !== undefined,
    })),
  ),

  /** A run's report without its calls, of which there may be very many. */
  run: procedure(runKey, ({ traceId }, loupe) => {
    const { calls, ...report } = findRun(traceId, loupe).report;
    const live = hosted.get(traceId);
    return {
      ...report,
      callCount: calls.length,
      callSummary: summariseCalls(calls),
      hasUnknown: calls.some(({ outcome }) => outcome === 'unknown'),
      canStop: live !== undefined && report.status === 'running',
      questionId: live?.question?.id,
    };
  }),

  source: procedure(runKey, ({ traceId }, loupe) => findRun(traceId, loupe).source),

  calls: procedure(
    runKey.extend({ start: z.int().min(0), count: z.int().min(0).max(500) }),
    ({ traceId, start: first, count }, loupe) =>
      findRun(traceId, loupe).report.calls.slice(first, first + count),
  ),

  question: procedure(questionKey, ({ traceId, id }) => {
    const { server, tool, argumentsJson } = requireHosted(traceId).requireQuestion(id);
    return { server, tool, argumentsJson };
  }),

  answer: procedure(questionKey.extend({ answer: z.enum(CONSENT_ANSWERS) }), ({ traceId, id, answer }) =>
    requireHosted(traceId).requireQuestion(id).settle(answer),
  ),
};
