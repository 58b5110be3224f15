import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { LoupeError } from '../errors';
import type { RemoteSettings, ServerConfig, StdioSettings } from '../servers/config';
import type { Definition } from './adapter';
import { readConfigText } from './files/config-file';
import { type Launch, mapTemplates, mapValues, type RemoteLaunch, type StdioLaunch } from './launch';
import type { Machine } from './machine';
import { HOST_LABELS } from './model';
import { asExpanded, inputVariable, type Reference, referencesIn, type Template } from './template';
import { serverBehind } from './wrap/recorded';

/** Fills in what the host asks its user for, and keeps to itself. */
function withInputs({ host }: Definition, launch: Launch, { env }: Machine): Launch {
  const filled = (reference: Reference): Reference => {
    if (reference.status !== 'asked') return reference;
    const variable = inputVariable(reference.name);
    const value = env[variable] ?? reference.fallback;
    if (value !== undefined) return { ...reference, value };
    throw new LoupeError(
      'invalid-input',
      `${HOST_LABELS[host]} asks for "${reference.name}", and keeps the answer to itself.`,
      `Start Loupe with the answer in the variable ${variable}.`,
    );
  };
  return mapTemplates(launch, ({ key, parts }) => ({
    key,
    parts: parts.map((part) => (typeof part === 'string' ? part : filled(part))),
  }));
}

function unsetIn(template: Template): Reference | undefined {
  return referencesIn(template).find(({ value }) => value === undefined);
}

/** Codex leaves out a variable or header whose variable is unset. */
function expandedValues(templates: Record<string, Template>): Record<string, string> {
  return mapValues(
    Object.fromEntries(Object.entries(templates).filter(([, template]) => !unsetIn(template))),
    asExpanded,
  );
}

function stdioSettings(
  { inherits, hostEnv }: Definition,
  launch: StdioLaunch,
  { project }: Machine,
): StdioSettings {
  const envFile = launch.envFile && resolve(project, asExpanded(launch.envFile));
  const fromFile = parseEnv((envFile && readConfigText(envFile))?.trimStart() ?? '') as Record<
    string,
    string
  >;
  return {
    transport: 'stdio',
    command: asExpanded(launch.command),
    args: launch.args.map(asExpanded),
    env: { ...hostEnv, ...fromFile, ...expandedValues(launch.env) },
    cwd: resolve(project, launch.cwd ? asExpanded(launch.cwd) : '.'),
    inheritEnv: inherits === 'everything',
  };
}

function remoteSettings({ transport, url, headers, oauth }: RemoteLaunch): RemoteSettings {
  const bearer = headers.Authorization && unsetIn(headers.Authorization);
  if (bearer && headers.Authorization?.parts[0] === 'Bearer ')
    throw new LoupeError(
      'invalid-input',
      `The server's token is read from ${bearer.name}, which is not set.`,
      'Set it, and start Loupe again.',
    );
  return {
    transport,
    url: asExpanded(url),
    headers: expandedValues(headers),
    oauth: oauth && {
      clientId: oauth.clientId && asExpanded(oauth.clientId),
      clientSecret: oauth.clientSecret && asExpanded(oauth.clientSecret),
      scope: oauth.scopes.join(' ') || undefined,
      callbackPort: oauth.callbackPort,
    },
  };
}

/** How to reach a discovered server as its host would. A wrapped one is reached directly, so that it is recorded once. */
export function serverConfigOf(definition: Definition, machine: Machine): ServerConfig {
  if (!definition.launch)
    throw new LoupeError('invalid-input', definition.reason, `Correct its entry in ${definition.file.path}.`);
  const launch = withInputs(definition, serverBehind(definition.launch), machine);
  const settings =
    launch.transport === 'stdio' ? stdioSettings(definition, launch, machine) : remoteSettings(launch);
  return { ...settings, timeoutMs: definition.timeoutMs, expand: false };
}
