import type { Command } from 'commander';
import { Connection, openConnectionTrace } from '@/lib/connections/connection';
import { LoupeError } from '@/lib/errors';
import { onShutdown } from '@/lib/runtime/shutdown';
import { openStore } from '@/lib/runtime/store';
import { Gateway } from '@/lib/scripts/gateway/gateway';
import { serveRecorded } from '@/lib/scripts/gateway/serve';
import { type ScriptServer, sinkMaskingFor } from '@/lib/scripts/servers';
import { prepareTypecheck } from '@/lib/scripts/typecheck';
import { CLIENT_FEATURES } from '@/lib/servers/config';
import { TraceWriter } from '@/lib/traces/writer';
import { addConsentOptions, type ConsentOptions, consentOf } from '../arguments';
import { offerSignIn } from '../connect';
import {
  addLimitOptions,
  addServersOptions,
  type BoundTarget,
  type LimitOptions,
  limitsOf,
  noServers,
  resolveServers,
  type ServersOptions,
  warnOfIdleRules,
} from '../script-options';
import { remark } from '../terminal/output';

type Options = ServersOptions & LimitOptions & ConsentOptions;

/** Nobody is there to answer a form or play a model, so the servers are not offered either. */
function connect(writer: TraceWriter, { binding, name, serverId, ...target }: BoundTarget): ScriptServer {
  const offered = target.config.features ?? CLIENT_FEATURES;
  const config = { ...target.config, features: offered.filter((one) => one === 'roots' || one === 'tasks') };
  const header = { source: 'gateway' as const, serverName: name, serverId, meta: { servesScripts: true } };
  const trace = openConnectionTrace(writer, { ...header, config });
  const answerInput = (): Promise<never> =>
    Promise.reject(new LoupeError('usage', `${name} asked for input, which the gateway cannot give.`));
  return {
    name: binding,
    serverId,
    connection: new Connection({ config, trace, answerInput, offerSignIn, watch: true }),
  };
}

async function serve(options: Options): Promise<void> {
  const limits = limitsOf(options);
  const targets = await resolveServers(openStore(), options);
  if (targets.length === 0) throw noServers();
  if (!options.yes && !options.allow)
    remark('No tool is allowed, so scripts can call none. Start with --allow TOOL, or --yes.', 'yellow');

  const writer = new TraceWriter();
  const servers = targets.map((target) => connect(writer, target));
  const trace = writer.open({ source: 'gateway', serverName: 'gateway' });
  const gateway = new Gateway({ servers, writer, consent: consentOf(options), limits });
  const close = async (): Promise<void> => {
    await gateway.close();
    await Promise.all(servers.map(({ connection }) => connection.close()));
    await trace.end();
  };
  const stopListening = onShutdown(close, 0);
  let isServing = true;
  void gateway.listings().then(({ listings, problems }) => {
    if (!isServing) return;
    for (const problem of problems) remark(problem, 'yellow');
    warnOfIdleRules(options, listings, servers.length);
    prepareTypecheck();
  });
  try {
    await serveRecorded(gateway.createServer, sinkMaskingFor(trace, servers));
  } finally {
    isServing = false;
    await close();
    stopListening();
  }
}

export function define(command: Command): void {
  addLimitOptions(addConsentOptions(addServersOptions(command))).action(serve);
}
