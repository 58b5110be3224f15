import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { type ModelId, parseModel } from '@/lib/cost/models';
import { LoupeError } from '@/lib/errors';
import { prepareChecks } from '@/lib/forms/check';
import { parseJson } from '@/lib/json/exact';
import { onShutdown } from '@/lib/runtime/shutdown';
import { openStore } from '@/lib/runtime/store';
import { readTextFile } from '@/lib/runtime/text-file';
import type { RunReport } from '@/lib/scripts/report';
import { ScriptRun } from '@/lib/scripts/run';
import { openRunTrace } from '@/lib/scripts/run-trace';
import { listTools, type ScriptServer } from '@/lib/scripts/servers';
import { prepareTypecheck, refuseLongScript } from '@/lib/scripts/typecheck';
import { TraceWriter } from '@/lib/traces/writer';
import type { Store } from '@/prisma-free-db/database';
import { getScript } from '@/prisma-free-db/scripts';
import { addConsentOptions, type ConsentOptions, collect, commandAfterDashes, consentOf } from '../arguments';
import {
  addLimitOptions,
  addServersOptions,
  type LimitOptions,
  limitsOf,
  resolveServers,
  type ServersOptions,
  warnOfIdleRules,
  withServers,
} from '../script-options';
import { canAsk } from '../terminal/ask';
import { printJson } from '../terminal/output';
import { askOnTerminal, logPrinter, printRun } from '../terminal/script-run';

interface Options extends ServersOptions, LimitOptions, ConsentOptions {
  json?: boolean;
  model?: ModelId;
  typecheck: boolean;
  answer?: string[];
}

interface Script {
  name: string;
  source: string;
  /** A saved script's own servers. */
  serverIds?: string[];
}

async function findScript(store: Store, reference: string): Promise<Script> {
  if (reference === '-') return { name: 'stdin', source: await text(process.stdin) };
  if (existsSync(reference)) return { name: basename(reference), source: readTextFile(reference) };
  const saved = getScript(store, reference);
  if (saved) return { ...saved, serverIds: JSON.parse(saved.serverIds) };
  throw new LoupeError(
    'not-found',
    `There is no file or saved script named ${reference}.`,
    "Give a TypeScript file's path, - for stdin, or the name of a script saved in the dashboard.",
  );
}

/** 1 when the script or a tool said no. 2 when it could not run, was cut short, or left a call in doubt. */
function exitCodeOf({ failure, calls }: RunReport): number {
  if (calls.some(({ outcome, heldBack }) => outcome === 'unknown' || heldBack === 'not-allowed')) return 2;
  if (!failure) return 0;
  const cause = calls.find(({ number }) => number === failure.call);
  return failure.kind === 'thrown' && !cause?.heldBack ? 1 : 2;
}

async function run(reference: string, options: Options): Promise<void> {
  const limits = limitsOf(options);
  const store = openStore();
  const { name, source, serverIds } = await findScript(store, reference);
  refuseLongScript(source);
  const server = options.server ?? (commandAfterDashes ? undefined : serverIds);
  const targets = await resolveServers(store, { ...options, server });
  prepareTypecheck();
  prepareChecks();

  // With one server, its connection's trace is the run's too, and holds the very bytes.
  const header = targets.length === 1 ? { name } : { meta: { servesScripts: true } };
  const execute = async (servers: ScriptServer[]): Promise<void> => {
    const listings = await listTools(servers);
    warnOfIdleRules(options, listings, servers.length);
    const shared = servers.length === 1 ? servers[0]?.connection.trace : undefined;
    const trace = shared ?? openRunTrace(new TraceWriter(), name, servers);
    const printLogs = logPrinter();
    const script: ScriptRun = new ScriptRun({
      source,
      servers,
      listings,
      trace,
      limits,
      consent: consentOf(options),
      askConsent: canAsk() ? askOnTerminal : undefined,
      model: options.model,
      skipTypes: !options.typecheck,
      onChange: () => options.json || printLogs(script.report.logs),
    });
    const finished = script.done.then(async (report) => {
      const { returnedJson, ...rest } = report;
      const value = returnedJson === undefined ? undefined : parseJson(returnedJson);
      if (options.json) printJson({ ...rest, value });
      else printRun(report, { name: reference, source, serverCount: servers.length });
      process.exitCode = exitCodeOf(report);
      if (!shared) await trace.end();
    });
    const stopListening = onShutdown(() => {
      script.cancel();
      return finished;
    });
    await finished.finally(stopListening);
  };
  await withServers(
    store,
    targets,
    { header: { source: 'script', ...header }, answers: options.answer },
    execute,
  );
}

export function define(command: Command): void {
  command.argument('<script>', "a TypeScript file, - for stdin, or a saved script's name");
  addLimitOptions(addConsentOptions(addServersOptions(command)))
    .option('--json', 'print the whole report as JSON')
    .option('--model <model>', 'count tokens for this model', parseModel)
    .option('--no-typecheck', 'check only the syntax; arguments are still validated')
    .option('--answer <answer>', "answer a server's next question, as in `call` (repeatable)", collect)
    .action(run);
}
