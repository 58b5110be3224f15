import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { credentialsInEnvironment } from '../credentials/masked-config';
import { LoupeError } from '../errors';
import type { RemoteSettings, ServerConfig, StdioSettings } from '../servers/config';
import type { Definition } from './adapter';
import { readConfigText } from './files/config-file';
import { mapValues, type RemoteLaunch, type StdioLaunch } from './launch';
import type { Machine } from './machine';
import {
  asExpanded,
  inputVariable,
  type Reference,
  referencesIn,
  renderTemplate,
  type Template,
} from './template';
import { serverBehind } from './wrap/recorded';

/** Turns a definition's strings into those of a `ServerConfig`. */
class Filler {
  /** The variables that stay references until the moment of connecting. */
  readonly deferred = new Set<string>();

  constructor(private readonly env: Machine['env']) {}

  readonly text = (template: Template): string =>
    renderTemplate(template, (reference) => this.#fill(reference));

  /** Codex leaves out a variable or header whose own variable is unset, but needs its bearer token. */
  values(templates: Record<string, Template>): Record<string, string> {
    const isLeftOut = (template: Template): boolean =>
      template.parts.length === 1 &&
      referencesIn(template).some(({ status, value }) => status === 'missing' && value === undefined);
    return mapValues(
      Object.fromEntries(Object.entries(templates).filter(([, one]) => !isLeftOut(one))),
      this.text,
    );
  }

  #defer(name: string): string {
    this.deferred.add(name);
    return `\${${name}}`;
  }

  /** A secret stays a reference, so that it is masked wherever it goes, and is in no approval or trace. */
  #fill({ kind, name, status, value, fallback }: Reference): string {
    if (status === 'asked') {
      // The host asks its user for this, and keeps the answer to itself.
      const variable = inputVariable(name);
      return this.env[variable] === undefined && fallback !== undefined ? fallback : this.#defer(variable);
    }
    if (value === undefined) return this.#defer(name);
    const isInherited =
      kind === 'variable' && status === 'set' && this.env[name] === value && /^\w+$/.test(name);
    return isInherited && credentialsInEnvironment({ [name]: value }).length > 0 ? this.#defer(name) : value;
  }
}

function variablesInFile(path: string): Record<string, string> {
  try {
    return parseEnv(readConfigText(path)?.trimStart() ?? '') as Record<string, string>;
  } catch {
    // The checks report an unreadable file. It must not hide the server.
    return {};
  }
}

function stdioSettings(
  { inheritsEnv, hostEnv }: Definition,
  launch: StdioLaunch,
  project: string,
  fill: Filler,
): StdioSettings {
  const fromFile = launch.envFile && variablesInFile(resolve(project, asExpanded(launch.envFile)));
  return {
    transport: 'stdio',
    command: fill.text(launch.command),
    args: launch.args.map(fill.text),
    env: { ...hostEnv, ...fromFile, ...fill.values(launch.env) },
    cwd: resolve(project, launch.cwd ? asExpanded(launch.cwd) : '.'),
    inheritEnv: inheritsEnv,
  };
}

function remoteSettings(
  definition: Definition,
  launch: RemoteLaunch,
  project: string,
  fill: Filler,
): RemoteSettings {
  const { name, scope, inheritsEnv } = definition;
  const { transport, headersHelper, oauth } = launch;
  const url = fill.text(launch.url);
  return {
    transport,
    url,
    headers: fill.values(launch.headers),
    headersHelper: headersHelper
      ? {
          command: headersHelper,
          cwd: project,
          env: { CLAUDE_CODE_MCP_SERVER_NAME: name },
          inheritEnv: inheritsEnv && scope !== 'plugin' && !definition.isShared,
        }
      : undefined,
    oauth: oauth && {
      clientId: oauth.clientId && fill.text(oauth.clientId),
      clientSecret: oauth.clientSecret && fill.text(oauth.clientSecret),
      scope: oauth.scopes.join(' ') || undefined,
      callbackPort: oauth.callbackPort,
    },
  };
}

/** How to reach a discovered server as its host would. A wrapped one is reached directly, so that it is recorded once. */
export function serverConfigOf(definition: Definition, { env, project }: Machine): ServerConfig {
  if (!definition.launch)
    throw new LoupeError('invalid-input', definition.reason, `Correct its entry in ${definition.file.path}.`);
  const launch = serverBehind(definition.launch);
  const fill = new Filler(env);
  const settings =
    launch.transport === 'stdio'
      ? stdioSettings(definition, launch, project, fill)
      : remoteSettings(definition, launch, project, fill);
  const { timeoutMs } = definition;
  const isUsable = timeoutMs !== undefined && timeoutMs > 0 && timeoutMs < 2 ** 31;
  return {
    ...settings,
    timeoutMs: isUsable ? timeoutMs : undefined,
    expand: fill.deferred.size > 0 && [...fill.deferred],
  };
}
