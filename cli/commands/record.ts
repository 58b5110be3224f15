import { type Command, Option } from 'commander';
import { LoupeError } from '@/lib/errors';
import type { RecordedServer } from '@/lib/recorder/recording';
import { onShutdown } from '@/lib/runtime/shutdown';
import { openStore } from '@/lib/runtime/store';
import { pairsOf } from '@/lib/servers/command-line';
import type { RemoteConfig } from '@/lib/servers/config';
import { looksLikeUrl } from '@/lib/servers/targets';
import { collect, commandAfterDashes, portNumber } from '../arguments';
import { offerSignIn } from '../connect';
import { standIn, warn } from '../record-stdio';
import { addOAuthOptions, resolveTarget, TARGET_HELP, type Target, type TargetOptions } from '../target';
import { print, remark, safe } from '../terminal/output';

interface Options extends TargetOptions {
  name?: string;
  listen?: number;
  signIn?: boolean;
  headerEnv?: string[];
  bearerEnv?: string;
  urlEnv?: string;
}

function requiredVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new LoupeError(
    'usage',
    `The variable ${name} is not set.`,
    "Set it in the host's entry for this server.",
  );
}

/** A header whose variable is not set is left out, as hosts do. */
function headersFromVariables({ headerEnv = [], bearerEnv }: Options): string[] {
  const named = Object.entries(pairsOf(headerEnv, '=') ?? {}).flatMap(([header, variable]) =>
    process.env[variable] ? [`${header}: ${process.env[variable]}`] : [],
  );
  return bearerEnv ? [...named, `Authorization: Bearer ${requiredVariable(bearerEnv)}`] : named;
}

async function targetOf(given: string | undefined, options: Options): Promise<Target> {
  const word = options.urlEnv ? requiredVariable(options.urlEnv) : given;
  if (options.urlEnv && (given !== undefined || !looksLikeUrl(word ?? '')))
    throw new LoupeError('usage', `${options.urlEnv} must hold a URL, and be the only server that is given.`);
  const headers = [...(options.header ?? []), ...headersFromVariables(options)];
  // The store is opened only to look up a name, so that a recorder starts whatever state it is in.
  const target = await resolveTarget(openStore, word, {
    ...options,
    header: headers.length > 0 ? headers : undefined,
  });
  // Values from variables are final: a `${…}` that a host left in one must not read a second variable.
  const isFinal = options.urlEnv !== undefined || options.headerEnv !== undefined;
  const config = isFinal && !target.serverId ? { ...target.config, expand: false } : target.config;
  return { ...target, config, name: options.name || target.name };
}

async function listen(server: RecordedServer<RemoteConfig>, port: number, signsIn = false): Promise<void> {
  const { startProxy } = await import('@/lib/recorder/proxy/proxy');
  const { url, token, close } = await startProxy(server, { port, signsIn, warn, offerSignIn });
  onShutdown(close, 0);
  print(`Recording ${safe(server.name)}. Point your host at:\n\n  ${url}\n`);
  if (token)
    remark('The recorder adds credentials, so the token in that URL is needed. It changes at each launch.');
}

async function bridge(server: RecordedServer<RemoteConfig>): Promise<void> {
  const { Bridge } = await import('@/lib/recorder/bridge/bridge');
  const running = new Bridge(server, { warn, offerSignIn });
  onShutdown(() => running.close());
  if (process.stdin.isTTY)
    remark('This serves the server on stdio, for a host to start. Add --listen PORT for HTTP.');
  await running.done;
  await running.close();
  process.exit(0);
}

export function define(command: Command): void {
  command
    .argument('[target]', TARGET_HELP)
    .option('--name <name>', "the server's name in traces")
    .option('--listen <port>', 'serve a remote server over HTTP on this port, and not on stdio', portNumber)
    .option('-e, --env <variable>', 'NAME=value, for a command (repeatable)', collect)
    .optionsGroup('For a remote server:')
    .option('-H, --header <header>', "add 'Name: value' to each request (repeatable)", collect)
    .option('--header-env <header=variable>', "add a header with a variable's value (repeatable)", collect)
    .option('--bearer-env <variable>', "send a variable's value as the bearer token")
    .option('--url-env <variable>', 'take the URL from a variable')
    .addOption(new Option('--transport <kind>', 'pin the transport').choices(['http', 'sse']))
    .option('--sign-in', 'with --listen: sign in with OAuth for the host');
  addOAuthOptions(command).action(async (word: string | undefined, options: Options) => {
    const { config, ...server } = await targetOf(word, options);
    if (config.transport !== 'stdio')
      return options.listen === undefined
        ? bridge({ ...server, config })
        : listen({ ...server, config }, options.listen, options.signIn);
    if (options.listen === undefined) return standIn({ ...server, config });
    throw new LoupeError(
      'usage',
      `--listen is for a remote server, and this one is a command.`,
      `Leave it out, and have the host start: mcp-loupe record ${commandAfterDashes ? '-- COMMAND' : word}`,
    );
  });
}
