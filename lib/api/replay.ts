import * as z from 'zod';
import { deleteIgnoreRule, insertIgnoreRule, listReruns } from '@/prisma-free-db/replay';
import { maskConfig } from '../credentials/masked-config';
import { parseJson } from '../json/exact';
import { HostedMock } from '../mock/hosted-mock';
import { credentialsNeededBy } from '../replay/choices';
import { parseIgnoreRule } from '../replay/diff/ignore-rules';
import type { Mapping } from '../replay/mappings';
import type { Plan } from '../replay/plan';
import { MAX_CONCURRENCY, MAX_ROUNDS } from '../replay/repeat';
import type { ReplayJobs } from '../replay/replay.worker';
import { STEP_STATUSES } from '../replay/report';
import { Rerun } from '../replay/rerun';
import { readRerunLog } from '../replay/rerun-log';
import { catalogServer, type NamedServer, recordedServer, withCredentials } from '../replay/rerun-server';
import { RunningRerun } from '../replay/running-rerun';
import { stepsFor } from '../replay/views';
import { cliEntry } from '../runtime/paths';
import { JobThread } from '../runtime/threads';
import { type ApprovalRequest, approvalNeededFor, approve } from '../servers/approvals';
import { describeTarget } from '../servers/config';
import { requireTrace } from '../traces/library';
import { ByteStream, type Loupe, procedure } from './procedure';

const LIMITS = { timeoutMs: 300_000 };

const thread = new JobThread<ReplayJobs>('replay');
/** By the rerun's trace. One that has its result is read from the store. */
const reruns = new Map<string, RunningRerun>();
const mocks = new Map<string, HostedMock>();

const traceKey = z.object({ traceId: z.string() });
const mappings = z.array(z.object({ from: z.string().min(1), to: z.string() })).default([]);
const stepNumbers = z.array(z.int()).optional();
const window = { start: z.int().min(0), count: z.int().min(0).max(500) };
const planQuery = traceKey.extend({
  seq: z.int().optional(),
  mappings,
  skip: stepNumbers,
  include: stepNumbers,
  skipTools: z.array(z.string()).optional(),
  edits: z.array(z.object({ step: z.int(), text: z.string() })).default([]),
});
const compareQuery = z.object({
  before: z.string(),
  after: z.string(),
  mappings,
  isStrict: z.boolean().default(false),
});
const ruleKey = z.object({ serverName: z.string(), rule: z.string().trim() });

function serverFor(
  input: { traceId: string; serverId?: string; mappings: Mapping[] },
  { store, catalog }: Loupe,
): Promise<NamedServer> {
  if (input.serverId !== undefined) return catalogServer(catalog, input.serverId);
  return recordedServer(catalog, requireTrace(store, input.traceId), input.mappings);
}

const startInput = planQuery.extend({
  serverId: z.string().optional(),
  /** The consent: these tools, in the steps up to the last one that the user was shown. */
  allow: z.array(z.string()),
  lastStep: z.int(),
  /** The fingerprint of the server that the user approved. */
  approving: z.string().optional(),
  repetition: z
    .object({ rounds: z.int().min(1).max(MAX_ROUNDS), concurrency: z.int().min(1).max(MAX_CONCURRENCY) })
    .optional(),
});

async function start(
  input: z.output<typeof startInput>,
  loupe: Loupe,
): Promise<{ rerunId?: string; approval?: ApprovalRequest }> {
  const { store, hub, announce } = loupe;
  const trace = requireTrace(store, input.traceId);
  const plan = parseJson(await thread.run('wholePlan', input, LIMITS)) as unknown as Plan;
  const steps = stepsFor(plan, input).filter(({ number }) => number <= input.lastStep);
  const server = withCredentials(await serverFor(input, loupe), trace, credentialsNeededBy(steps));
  if (server.toApprove && input.approving !== undefined) approve(store, server.toApprove, input.approving);
  const approval = server.toApprove && approvalNeededFor(store, server.toApprove);
  if (approval) return { approval };

  const mayCall = (tool: string): boolean => input.allow.includes(tool);
  const rerun = new Rerun({ trace, plan, steps, server, mayCall, repetition: input.repetition });
  const running = new RunningRerun(rerun, loupe, () => announce('replay'));
  const rerunId = running.connection.trace.id;
  reruns.set(rerunId, running);
  hub.adopt(running.connection, running.ended);
  void running.ended.then(() => {
    if (!running.progress.problem) reruns.delete(rerunId);
    announce('replay');
  });
  return { rerunId };
}

export const procedures = {
  plan: procedure(planQuery.extend(window), (input) => thread.run('plan', input, LIMITS)),

  step: procedure(planQuery.extend({ step: z.int() }), (input) => thread.run('step', input, LIMITS)),

  /** Where a rerun would go. It starts nothing. */
  server: procedure(traceKey.extend({ serverId: z.string().optional(), mappings }), async (input, loupe) => {
    const { name, config } = await serverFor(input, loupe);
    return { name, target: describeTarget(maskConfig(config).config) };
  }),

  /** Returns at once, with the rerun's trace, or with what must be approved first. */
  start: procedure(startInput, start),

  stop: procedure(traceKey, ({ traceId }) => reruns.get(traceId)?.stop()),

  status: procedure(traceKey, ({ traceId }, { store }) => {
    const progress = reruns.get(traceId)?.progress;
    return { progress, repeat: progress ? undefined : readRerunLog(store, traceId)?.repeat };
  }),

  reruns: procedure(traceKey, ({ traceId }, { store }) =>
    listReruns(store, traceId).map((id) => ({ id, startedAt: requireTrace(store, id).startedAt })),
  ),

  compare: procedure(compareQuery.extend({ ...window, status: z.enum(STEP_STATUSES).optional() }), (input) =>
    thread.run('compare', input, LIMITS),
  ),

  sides: procedure(compareQuery.extend({ step: z.int() }), (input) => thread.run('sides', input, LIMITS)),

  report: procedure(
    compareQuery.extend({ format: z.enum(['json', 'junit']) }),
    async (input) => new ByteStream([await thread.run('report', input, LIMITS)]),
  ),

  saveRule: procedure(ruleKey, (input, { store, announce }) => {
    parseIgnoreRule(input.rule);
    insertIgnoreRule(store, input);
    announce('replay');
  }),

  forgetRule: procedure(ruleKey, (input, { store, announce }) => {
    deleteIgnoreRule(store, input);
    announce('replay');
  }),

  mock: procedure(traceKey, ({ traceId }) => ({
    status: mocks.get(traceId)?.status,
    stdio: {
      command: process.execPath,
      args: [cliEntry, 'mock', traceId],
      dataFolder: process.env.MCP_LOUPE_HOME,
    },
  })),

  startMock: procedure(
    traceKey.extend({
      port: z.int().min(0).max(65535).default(0),
      isTimed: z.boolean(),
      reusesLast: z.boolean(),
    }),
    async (settings, { announce }) => {
      const previous = mocks.get(settings.traceId);
      const mock = new HostedMock(settings, () => announce('replay'));
      mocks.set(settings.traceId, mock);
      await previous?.stop();
      await mock.ready.catch(async (error) => {
        mocks.delete(settings.traceId);
        await mock.stop();
        announce('replay');
        throw error;
      });
      return mock.status;
    },
  ),

  stopMock: procedure(traceKey, async ({ traceId }, { announce }) => {
    await mocks.get(traceId)?.stop();
    mocks.delete(traceId);
    announce('replay');
  }),
};
