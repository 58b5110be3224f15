import { basename } from 'node:path';
import { isSecretName } from '../../credentials/recognise';
import { asObject } from '../../json/value';
import type { Definition } from '../adapter';
import { type Launch, type RemoteLaunch, templatesOf } from '../launch';
import { asWritten, referencesIn } from '../template';
import { transportFile, transportKeysOf } from './plan';

export type Obstacle = [why: string, hint: string];

export const IMPORT_INSTEAD = 'Import a transcript to see its calls.';
/** The OAuth settings that the recorder can be given, in every host's spelling. */
const PORTABLE_OAUTH_KEYS = ['clientId', 'client_id', 'CLIENT_ID', 'scopes', 'callbackPort', 'enabled'];
const SIGN_IN_KEYS = ['oauth_resource', 'authProviderType'];

function obstacleInState({ state: ownState, reason: ownReason, approval }: Definition): Obstacle | undefined {
  // A server that is switched off can also be waiting for approval.
  const { state, reason } =
    ownState === 'off' && approval ? approval : { state: ownState, reason: ownReason };
  const detail = reason.replace(/\.$/, '');
  if (state === 'pending' || state === 'rejected' || state === 'blocked')
    return [
      `it is ${state}, and a wrapped copy would get past that. ${detail}`,
      'Have the host accept it first.',
    ];
  if (state === 'shadowed') return ['another definition wins over this one', 'Wrap the one that wins.'];
  return state === 'invalid' ? [`the host does not load it. ${detail}`, 'Correct that first.'] : undefined;
}

function obstacleInFile(definition: Definition, launch: Launch): Obstacle | undefined {
  const { scope, host, file, entry } = definition;
  if (scope === 'managed') return ['its file belongs to an administrator', IMPORT_INSTEAD];
  if (scope === 'plugin')
    return ["an update would overwrite the plugin's file, and a copy would rename its tools", IMPORT_INSTEAD];
  if (scope === 'subagent')
    return [
      "it is written inside a subagent's front matter",
      'Put `mcp-loupe record --name NAME --` in front of its command by hand.',
    ];
  if (host === 'vscode' && basename(file.path) === '.mcp.json')
    return ['VS Code shares this file with Claude Code', 'Define it in .vscode/mcp.json, and wrap that.'];
  if (entry.sandboxEnabled === true)
    return [
      'its sandbox would keep the recorder from writing',
      'Turn "sandboxEnabled" off while you record.',
    ];
  // A host may split it into words, and the recorder would not.
  if (launch.transport === 'stdio' && /^[\w.-]+\s/.test(asWritten(launch.command)))
    return ['its "command" is a whole command line', 'Move all but the first word into "args".'];
  const holder = transportFile(definition);
  const keys = launch.transport === 'stdio' ? ['args'] : Object.keys(transportKeysOf(entry));
  const elsewhere = keys.find((key) => entry[key] !== undefined && definition.fileOf([key]) !== holder);
  return elsewhere
    ? [`its "${elsewhere}" is set in another file than the rest`, `Move that key into ${holder.path}.`]
    : undefined;
}

/** Claude Code does not publish all the variables that it blanks. These look like more of them. */
function mayBeBlanked(name: string): boolean {
  return /_PROXY$/i.test(name) || (/^(ANTHROPIC|CLAUDE|AWS)_/.test(name) && isSecretName(name));
}

function obstacleInRemote({ host, entry }: Definition, launch: RemoteLaunch): Obstacle | undefined {
  if (launch.transport === 'ws') return ['the recorder does not bridge WebSocket servers', IMPORT_INSTEAD];
  if (launch.headersHelper)
    return ['its headers come from a helper, which the recorder does not run', IMPORT_INSTEAD];
  const signInKey =
    Object.keys(asObject(entry.oauth ?? entry.auth) ?? {}).find(
      (key) => !PORTABLE_OAUTH_KEYS.includes(key),
    ) ??
    SIGN_IN_KEYS.find((key) => key in entry) ??
    (typeof entry.auth === 'string' && entry.auth !== 'oauth' ? 'auth' : undefined);
  if (signInKey)
    return [`its sign-in needs "${signInKey}", which the recorder cannot be given`, IMPORT_INSTEAD];
  const doubtful = templatesOf(launch)
    .flatMap(referencesIn)
    .find(({ name, status }) => host === 'claude-code' && status !== 'blanked' && mayBeBlanked(name));
  return (
    doubtful && [
      `the recorder would send ${doubtful.name}, which Claude Code may be holding back`,
      'Copy the value to a variable of another name.',
    ]
  );
}

/** Why a server cannot be wrapped, if it cannot. */
export function obstacleToWrapping(definition: Definition): Obstacle | undefined {
  const { launch } = definition;
  if (!launch) return obstacleInState(definition) ?? ['it has no command or URL', 'Give it one first.'];
  return (
    obstacleInState(definition) ??
    obstacleInFile(definition, launch) ??
    (launch.transport === 'stdio' ? undefined : obstacleInRemote(definition, launch))
  );
}
