import { type Command, InvalidArgumentError, Option } from 'commander';
import { LoupeError } from '@/lib/errors';
import { REVISIONS, type Revision } from '@/lib/protocol/revisions';
import { Catalog } from '@/lib/servers/catalog';
import { pairsOf } from '@/lib/servers/command-line';
import { CLIENT_FEATURES, type ClientFeature, type ServerConfig } from '@/lib/servers/config';
import { configForShellCommand, configForUrl, looksLikeUrl, suggestName } from '@/lib/servers/targets';
import type { Store } from '@/prisma-free-db/database';
import { collect, commandAfterDashes, duration, portNumber } from './arguments';

export interface TargetOptions {
  header?: string[];
  env?: string[];
  protocol?: Revision;
  transport?: 'http' | 'sse';
  timeout?: number;
  maxTimeout?: number;
  root?: string[];
  without?: ClientFeature[];
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  scope?: string;
  callbackPort?: number;
}

export interface Target {
  name: string;
  /** Set for a server that Loupe knows by name. */
  serverId?: string;
  config: ServerConfig;
}

export const TARGET_HELP = "a URL or a server's name; or put a command after --";

export function addOAuthOptions(command: Command): Command {
  return command
    .option('--client-id <id>', 'a registered OAuth client')
    .option('--client-secret <secret>', "that client's secret")
    .option('--client-metadata-url <url>', 'a hosted client ID metadata document')
    .option('--scope <scopes>', 'the OAuth scopes to ask for')
    .option('--callback-port <port>', 'the port of the OAuth redirect', portNumber)
    .optionsGroup('Options:');
}

function collectFeature(text: string, earlier?: string[]): string[] {
  if (CLIENT_FEATURES.some((feature) => feature === text)) return collect(text, earlier);
  throw new InvalidArgumentError(`Choose one of: ${CLIENT_FEATURES.join(', ')}.`);
}

export function addTargetOptions(command: Command): Command {
  command
    .optionsGroup('Server options:')
    .option('-H, --header <header>', "'Name: value', for a remote server (repeatable)", collect)
    .option('-e, --env <variable>', 'NAME=value, for a command (repeatable)', collect)
    .addOption(new Option('--protocol <revision>', 'pin the revision').choices(REVISIONS))
    .addOption(new Option('--transport <kind>', "pin a URL's transport").choices(['http', 'sse']))
    .option('--timeout <time>', 'wait this long for an answer or progress (60s)', duration)
    .option('--max-timeout <time>', 'wait this long for a call in all (30m)', duration)
    .option('--root <folder>', 'offer this root (repeatable)', collect)
    .option(
      '--without <capability>',
      `do not declare ${CLIENT_FEATURES.join(', ')} (repeatable)`,
      collectFeature,
    );
  return addOAuthOptions(command);
}

function defined<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== undefined),
  ) as Partial<Values>;
}

export function applyTargetOptions(config: ServerConfig, options: TargetOptions): ServerConfig {
  const {
    header,
    env,
    protocol,
    timeout: timeoutMs,
    maxTimeout: maxTimeoutMs,
    root: roots,
    without,
  } = options;
  const features =
    without && (config.features ?? CLIENT_FEATURES).filter((feature) => !without.includes(feature));
  const session = defined({ protocol, timeoutMs, maxTimeoutMs, roots, features });
  if (config.transport === 'stdio') {
    if (header)
      throw new LoupeError(
        'usage',
        '--header is for a remote server, and this one is a command.',
        'Pass its credentials with --env.',
      );
    return { ...config, ...session, ...(env && { env: { ...config.env, ...pairsOf(env, '=') } }) };
  }
  if (env)
    throw new LoupeError(
      'usage',
      '--env is for a command, and this server is remote.',
      'Pass its credentials with --header.',
    );
  const { clientId, clientSecret, clientMetadataUrl, scope, callbackPort, transport } = options;
  const oauth = defined({ clientId, clientSecret, clientMetadataUrl, scope, callbackPort });
  return {
    ...config,
    ...session,
    ...defined({ transport }),
    ...(header && { headers: { ...config.headers, ...pairsOf(header, ':') } }),
    ...(Object.keys(oauth).length > 0 && { oauth: { ...config.oauth, ...oauth } }),
  };
}

export function hasTarget(word: string | undefined): boolean {
  return word !== undefined || commandAfterDashes !== undefined;
}

/** A URL, or a server's name. A discovered server is approved first. */
export async function targetNamed(storeOrOpen: Store | (() => Store), word: string): Promise<Target> {
  if (looksLikeUrl(word)) return { name: suggestName(configForUrl(word)), config: configForUrl(word) };
  const store = typeof storeOrOpen === 'function' ? storeOrOpen() : storeOrOpen;
  const catalog = new Catalog(store);
  const entry = await catalog.find(word);
  const config = await catalog.unlock(entry);
  if (entry.origin === 'discovered')
    await (await import('./terminal/approval')).ensureApproved(store, entry.name, config);
  return { name: entry.name, serverId: entry.id, config };
}

export function targetOfCommand(words: string[]): Target {
  const config = configForShellCommand(words);
  return { name: suggestName(config), config };
}

/** The TARGET of this command line: `word`, or the command after `--`. */
export async function resolveTarget(
  store: Store | (() => Store),
  word: string | undefined,
  options: TargetOptions,
): Promise<Target> {
  if (word !== undefined && commandAfterDashes)
    throw new LoupeError(
      'usage',
      `There are two servers: "${word}", and the command after --.`,
      'Give one of them.',
    );
  if (!hasTarget(word))
    throw new LoupeError(
      'usage',
      'No server was given.',
      'Give a URL, a saved name such as demo, or a command after --, as in: -- node server.js',
    );
  const target =
    word === undefined ? targetOfCommand(commandAfterDashes ?? []) : await targetNamed(store, word);
  return { ...target, config: applyTargetOptions(target.config, options) };
}
