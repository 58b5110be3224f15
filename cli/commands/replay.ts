import type { Command } from 'commander';
import { isAllowed } from '@/lib/connections/consent';
import { LoupeError } from '@/lib/errors';
import { plural } from '@/lib/format';
import { type ChosenStep, chooseSteps, credentialsNeededBy, toolCallsIn } from '@/lib/replay/choices';
import { compareRuns } from '@/lib/replay/compare';
import { pairByLog } from '@/lib/replay/pairing';
import { type Plan, planRerun, rootsOf } from '@/lib/replay/plan';
import { Recording } from '@/lib/replay/recording';
import { MAX_CONCURRENCY, MAX_ROUNDS, type RepeatReport } from '@/lib/replay/repeat';
import { Rerun } from '@/lib/replay/rerun';
import { type RerunServer, recordedServer, withCredentials } from '@/lib/replay/rerun-server';
import { openStore } from '@/lib/runtime/store';
import { Catalog } from '@/lib/servers/catalog';
import { withTrace } from '@/lib/traces/resolve';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { addConsentOptions, type ConsentOptions, collect, consentOf, wholeNumber } from '../arguments';
import { withConnection } from '../connect';
import {
  addComparisonOptions,
  type ComparisonOptions,
  compareOptionsOf,
  reportComparison,
} from '../replay/comparison-options';
import { planLines, printRepeat } from '../replay/print';
import { addStepOptions, choicesOf, type StepOptions } from '../replay/step-options';
import {
  addTargetOptions,
  applyTargetOptions,
  hasTarget,
  resolveTarget,
  TARGET_HELP,
  type TargetOptions,
} from '../target';
import { ensureApproved } from '../terminal/approval';
import { canAsk, confirm } from '../terminal/ask';
import { print, printJson, remark } from '../terminal/output';
import { TRACE_HELP } from './traces/common';

interface Options extends TargetOptions, ConsentOptions, ComparisonOptions, StepOptions {
  plan?: boolean;
  sendCredential?: string[];
  repeat?: number;
  concurrency?: number;
}

function showPlan(plan: Plan, steps: ChosenStep[], json?: boolean): void {
  if (json) return printJson({ traceId: plan.traceId, roots: rootsOf(plan), steps });
  print(planLines(steps).join('\n'));
  for (const root of rootsOf(plan)) remark(`It offers the recorded root ${root}`);
}

async function approvedServer(
  store: Store,
  trace: TraceRow,
  plan: Plan,
  steps: ChosenStep[],
  word: string | undefined,
  options: Options,
): Promise<RerunServer> {
  const recorded = hasTarget(word)
    ? undefined
    : await recordedServer(new Catalog(store), trace, plan.mappings);
  const named = recorded
    ? { ...recorded, config: applyTargetOptions(recorded.config, options) }
    : await resolveTarget(store, word, options);
  const server = withCredentials(named, trace, credentialsNeededBy(steps), options.sendCredential);
  const hint = server.needsApproval
    ? undefined
    : "The trace's calls ask for credentials. Approve that on a terminal, or name each with --send-credential.";
  if (server.toApprove) await ensureApproved(store, server.name, server.toApprove, hint);
  return server;
}

/** Without consent to any of the plan's tool calls, it is shown and nothing is started. */
async function askConsent(
  plan: Plan,
  steps: ChosenStep[],
  serverName: string,
  options: Options,
): Promise<(tool: string) => boolean> {
  const mayCall = (tool: string): boolean => isAllowed(consentOf(options), serverName, tool);
  const calls = toolCallsIn(steps);
  if (calls.size === 0 || [...calls.keys()].some(mayCall)) return mayCall;
  const count = [...calls.values()].reduce((sum, each) => sum + each) * (options.repeat ?? 1);
  if (options.json) process.stderr.write(`${planLines(steps).join('\n')}\n`);
  else showPlan(plan, steps);
  if (canAsk() && (await confirm(`Send ${plural(count, 'tool call')} to ${serverName}?`))) return () => true;
  throw new LoupeError(
    'consent',
    `The plan has ${plural(count, 'tool call')} and no consent, so nothing was sent.`,
    `Add --yes, or --allow TOOL for each of: ${[...calls.keys()].join(', ')}.`,
  );
}

function reportRepeat(report: RepeatReport, traceId: string, json?: boolean): void {
  if (json) printJson({ traceId, ...report });
  else printRepeat(report);
  if (report.unknown > 0 || report.calls === 0) process.exitCode = 2;
  else if (report.newErrors > 0) process.exitCode = 1;
}

async function replay(
  store: Store,
  recording: Recording,
  word: string | undefined,
  options: Options,
): Promise<void> {
  const { trace } = recording;
  const comparing = compareOptionsOf(store, trace.serverName, options);
  const plan = planRerun(recording, comparing.mappings);
  const steps = chooseSteps(plan, await choicesOf(plan, options));
  if (steps.length === 0)
    throw new LoupeError(
      'invalid-input',
      'The trace has no calls to rerun.',
      'Choose another from `mcp-loupe traces list`.',
    );
  if (options.plan) return showPlan(plan, steps, options.json);
  const server = await approvedServer(store, trace, plan, steps, word, options);
  const mayCall = await askConsent(plan, steps, server.name, options);
  const repetition = options.repeat
    ? { rounds: options.repeat, concurrency: options.concurrency ?? 1 }
    : undefined;
  const rerun = new Rerun({ trace, plan, steps, server, mayCall, repetition });
  const { traceId, log } = await withConnection(
    store,
    { ...server, config: rerun.config },
    { header: rerun.header, ...rerun.hooks },
    async (connection) => ({ traceId: connection.trace.id, log: await rerun.run(connection) }),
  );
  const kept = rerun.keep(store, traceId, log);
  if (kept.repeat) reportRepeat(kept.repeat, traceId, options.json);
  else {
    const live = Recording.open(store, traceId);
    reportComparison(
      compareRuns(recording, live, pairByLog(recording, live, kept.steps), comparing),
      options,
    );
  }
  if (!options.json) remark(`The rerun is trace ${traceId}.`);
}

export function define(command: Command): void {
  command
    .argument('<trace>', TRACE_HELP)
    .argument('[target]', `${TARGET_HELP} (the trace's own server)`)
    .option('--plan', 'show the plan, and send nothing')
    .option(
      '--send-credential <name>',
      "let a trace file's calls carry this credential (repeatable)",
      collect,
    );
  addComparisonOptions(addStepOptions(addConsentOptions(command)))
    .option(
      '--repeat <rounds>',
      'send the plan this often, and report latency and errors',
      wholeNumber(1, MAX_ROUNDS),
    )
    .option('--concurrency <rounds>', 'run this many rounds at a time (1)', wholeNumber(1, MAX_CONCURRENCY));
  addTargetOptions(command).action(async (reference: string, word: string | undefined, options: Options) => {
    if (options.concurrency && !options.repeat)
      throw new LoupeError(
        'usage',
        '--concurrency is for a repeat.',
        'Add --repeat with the number of rounds.',
      );
    if (options.junit && options.repeat)
      throw new LoupeError(
        'usage',
        'A repeat compares nothing, so it has no JUnit report.',
        'Use --json for its figures.',
      );
    const store = openStore();
    await withTrace(store, reference, (source, trace) =>
      replay(store, new Recording(source, trace), word, options),
    );
  });
}
