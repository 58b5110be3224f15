import { type Command, InvalidArgumentError } from 'commander';
import { checkConsentNames } from '@/lib/connections/consent';
import { LoupeError } from '@/lib/errors';
import { bindServers, type ToolListing } from '@/lib/scripts/bindings/catalog';
import { LIMITS, limitsFrom, type ScriptLimits } from '@/lib/scripts/limits';
import { idleRules } from '@/lib/scripts/permissions';
import { COMMAND_BINDING, type ScriptServer } from '@/lib/scripts/servers';
import { looksLikeUrl } from '@/lib/servers/targets';
import type { Store } from '@/prisma-free-db/database';
import {
  type ConsentOptions,
  collect,
  commandAfterDashes,
  consentOf,
  duration,
  wholeNumber,
} from './arguments';
import { type ConnectOptions, withConnection } from './connect';
import {
  addTargetOptions,
  applyTargetOptions,
  type Target,
  type TargetOptions,
  targetNamed,
  targetOfCommand,
} from './target';
import { remark } from './terminal/output';

// What `codegen`, `run` and `gateway` share.

export interface ServersOptions extends TargetOptions {
  server?: string[];
}

export interface LimitOptions {
  timeLimit?: number;
  memoryLimit?: number;
  callLimit?: number;
  outputLimit?: number;
}

export interface BoundTarget extends Target {
  /** The name that scripts and `--allow` know it by. */
  binding: string;
}

export function addServersOptions(command: Command): Command {
  return addTargetOptions(
    command.option(
      '-s, --server <[binding=]server>',
      `a server's name or URL (repeatable); a command after -- is bound as "${COMMAND_BINDING}"`,
      (value, earlier?: string[]) => {
        if (value === '') throw new InvalidArgumentError("Give a server's name or URL.");
        return collect(value, earlier);
      },
    ),
  );
}

export function addLimitOptions(command: Command): Command {
  const { seconds, memoryMb, calls, outputBytes } = LIMITS;
  return command
    .optionsGroup('Limits of a script:')
    .option('--time-limit <time>', `in all, tool calls included (${seconds.usual}s)`, duration)
    .option('--memory-limit <mb>', `in megabytes (${memoryMb.usual})`, wholeNumber(0))
    .option('--call-limit <count>', `tool calls (${calls.usual})`, wholeNumber(0))
    .option('--output-limit <bytes>', `logs and return value (${outputBytes.usual})`, wholeNumber(0))
    .optionsGroup('Options:');
}

export function limitsOf({ timeLimit, memoryLimit, callLimit, outputLimit }: LimitOptions): ScriptLimits {
  const seconds = timeLimit && timeLimit / 1000;
  return limitsFrom({ seconds, memoryMb: memoryLimit, calls: callLimit, outputBytes: outputLimit });
}

/** A credential that is meant for one server must not go to another. */
function withOptions(targets: BoundTarget[], options: TargetOptions): BoundTarget[] {
  const { header, env, clientId, clientSecret } = options;
  const commands = targets.filter(({ config }) => config.transport === 'stdio').length;
  const remotes = targets.length - commands;
  if ((env && commands > 1) || ((header || clientId || clientSecret) && remotes > 1))
    throw new LoupeError(
      'usage',
      'A header, variable or OAuth client would go to several servers.',
      'Save each server with its own settings (`mcp-loupe servers add`), and give their names.',
    );
  return targets.map((target) => {
    const others =
      target.config.transport === 'stdio'
        ? remotes > 0 && { header: undefined }
        : commands > 0 && { env: undefined };
    return { ...target, config: applyTargetOptions(target.config, { ...options, ...others }) };
  });
}

/** The servers of `--server`, and the command after `--`. */
export async function resolveServers(store: Store, options: ServersOptions): Promise<BoundTarget[]> {
  const targets: BoundTarget[] = [];
  for (const word of new Set(options.server)) {
    const [, binding, rest = word] = (!looksLikeUrl(word) && /^([\w.-]+)=(.+)$/.exec(word)) || [];
    const target = await targetNamed(store, rest);
    targets.push({ ...target, binding: binding ?? target.name });
  }
  if (commandAfterDashes) targets.push({ ...targetOfCommand(commandAfterDashes), binding: COMMAND_BINDING });
  const bindings = targets.map(({ binding }) => binding);
  const twice = bindings.find((binding, index) => bindings.indexOf(binding) !== index);
  if (twice !== undefined)
    throw new LoupeError(
      'usage',
      `Two servers are both named "${twice}".`,
      'Name one of them yourself, as in --server crm=URL.',
    );
  checkConsentNames(consentOf(options as ConsentOptions), bindings);
  return withOptions(targets, options);
}

export function noServers(): LoupeError {
  return new LoupeError(
    'usage',
    'No server was given.',
    'Give --server with a name (such as demo) or a URL, or a command after --.',
  );
}

/** Connects to each server, does the work, and ends them all whatever happens. */
export function withServers<Result>(
  store: Store,
  targets: BoundTarget[],
  options: ConnectOptions,
  work: (servers: ScriptServer[]) => Promise<Result>,
): Promise<Result> {
  const [target, ...rest] = targets;
  if (!target) return work([]);
  return withConnection(store, target, options, (connection) =>
    withServers(store, rest, options, (others) =>
      work([{ name: target.binding, serverId: target.serverId, connection }, ...others]),
    ),
  );
}

export function warnOfIdleRules(options: ConsentOptions, listings: ToolListing[], serverCount: number): void {
  for (const rule of idleRules(consentOf(options), bindServers(listings), serverCount))
    remark(`--allow ${rule} matches no tool.`, 'yellow');
}
