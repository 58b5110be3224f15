import * as z from 'zod';
import { RULE_IDS } from '../cost/findings/rules';
import { PROFILE_IDS } from '../cost/hosts/profiles';
import { MODEL_IDS } from '../cost/models';
import { LOADINGS } from '../cost/pricing';
import type { WorkspaceJobs } from '../cost/stored/cost-workspace.worker';
import type { Workspace } from '../cost/stored/workspace';
import { JobThread } from '../runtime/threads';
import { ByteStream, noInput, procedure } from './procedure';

const thread = new JobThread<WorkspaceJobs>('cost-workspace');
/** Exact counts wait on the network, so they don't hold up the screen's own thread. */
const exactThread = new JobThread<WorkspaceJobs>('cost-workspace');
const EXACT_TIMEOUT_MS = 10 * 60_000;

function inWorkspace<Method extends keyof Workspace>(
  method: Method,
  ...inputs: Parameters<Workspace[Method]>
): Promise<Awaited<ReturnType<Workspace[Method]>>> {
  return thread.run('call', { method, inputs }) as Promise<Awaited<ReturnType<Workspace[Method]>>>;
}

const options = z.object({
  host: z.enum(PROFILE_IDS).optional(),
  hostVersion: z.string().optional(),
  model: z.enum(MODEL_IDS).optional(),
  loading: z.enum(LOADINGS).optional(),
  contextWindow: z.number().positive().optional(),
  muted: z.array(z.enum(RULE_IDS)).optional(),
});

const scenario = z.object({
  listingIds: z.array(z.int()),
  options,
  hidden: z.array(z.tuple([z.string(), z.string()])),
  descriptions: z.array(z.tuple([z.string(), z.string(), z.string()])),
  exact: z.boolean().optional(),
});

const price = z.number().nonnegative();
const money = z.object({
  requests: z.number().nonnegative(),
  prices: z.object({ input: price, cacheWrite: price, cacheRead: price }),
});

export const procedures = {
  /** Every server's kept listings, newest first. */
  listings: procedure(noInput, () => inWorkspace('listings')),

  forget: procedure(z.object({ server: z.string() }), async ({ server }, { announce }) => {
    await inWorkspace('forget', server);
    announce('cost');
  }),

  /** A `CostView`, as JSON that the worker wrote: it has a row for every tool. */
  audit: procedure(scenario, async (input) => new ByteStream([await inWorkspace('audit', input)])),

  tool: procedure(z.object({ scenario, server: z.string(), name: z.string() }), (input) =>
    inWorkspace('tool', input.scenario, input.server, input.name),
  ),

  instructions: procedure(z.object({ listingId: z.int() }), ({ listingId }) =>
    inWorkspace('instructions', listingId),
  ),

  compare: procedure(z.object({ before: z.int(), after: z.int(), options }), (input) =>
    inWorkspace('compare', input.before, input.after, input.options),
  ),

  report: procedure(
    z.object({ scenario, money, format: z.enum(['html', 'markdown', 'csv', 'json']) }),
    async (input) => new ByteStream([await inWorkspace('report', input.scenario, input.format, input.money)]),
  ),

  fixedListing: procedure(
    z.object({ scenario, server: z.string() }),
    async (input) => new ByteStream([await inWorkspace('fixedListing', input.scenario, input.server)]),
  ),

  hasApiKey: procedure(noInput, () => Boolean(process.env.ANTHROPIC_API_KEY)),

  /** The one call that leaves the machine. The key is used and dropped. Gives the tools that the API refused. */
  countExactly: procedure(
    z.object({ scenario, apiKey: z.string().optional() }),
    async (input, { announce, signal }) => {
      const call = { method: 'countExactly' as const, inputs: [input.scenario, input.apiKey] };
      const refused = await exactThread.run('call', call, { timeoutMs: EXACT_TIMEOUT_MS, signal });
      announce('cost');
      return refused as string[];
    },
  ),
};
