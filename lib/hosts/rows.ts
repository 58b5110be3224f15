import { concealInArguments } from '../credentials/recognise';
import { quoteForShell } from '../servers/config';
import { type Definition, placeOf } from './adapter';
import { type Launch, templatesOf } from './launch';
import type { HostId, Place, Scope, ServerState } from './model';
import { HIDDEN, withoutSecrets } from './secrets';
import { asWritten, type ReferenceStatus, referencesIn } from './template';
import { obstacleToWrapping } from './wrap/obstacles';
import { recordedBy, serverBehind } from './wrap/recorded';

/** A definition as it is shown. It holds no secret, and no variable's value. */
export interface ServerRow extends Place {
  id: string;
  host: HostId;
  name: string;
  scope: Scope;
  owner?: string;
  state: ServerState;
  reason: string;
  cause?: Place;
  isMerged?: boolean;
  transport?: Launch['transport'];
  /** The command line or URL, as written. */
  target?: string;
  settings: { name: string; value: string }[];
  variables: { name: string; status: ReferenceStatus }[];
  /** What the host really starts, while the recorder stands in front of the server. */
  recordedThrough?: string;
  /** Why it cannot be wrapped, and what to do instead. */
  wrapObstacle?: string;
}

function targetOf(launch: Launch): string {
  if (launch.transport !== 'stdio') return asWritten(launch.url);
  // Quotes around a reference would read as part of the config.
  const shown = (word: string): string => (/\s|^$/.test(word) ? quoteForShell(word) : word);
  return [launch.command, ...launch.args].map(asWritten).map(shown).join(' ');
}

function settingsOf(launch: Launch): ServerRow['settings'] {
  const named =
    launch.transport === 'stdio'
      ? { ...launch.env, 'Working folder': launch.cwd, 'Variables file': launch.envFile }
      : { ...launch.headers, 'OAuth client': launch.oauth?.clientId };
  const settings = Object.entries(named).flatMap(([name, template]) =>
    template ? [{ name, value: asWritten(template) }] : [],
  );
  if (launch.transport === 'stdio' || !launch.headersHelper) return settings;
  const helper = concealInArguments(launch.headersHelper.split(' '), () => HIDDEN).join(' ');
  return [...settings, { name: 'Headers helper', value: helper }];
}

function variablesOf(launch: Launch): ServerRow['variables'] {
  const references = templatesOf(launch)
    .flatMap(referencesIn)
    .filter(({ kind }) => kind !== 'path');
  return [...new Map(references.map(({ name, status }) => [`${name} ${status}`, { name, status }])).values()];
}

export function rowOf(definition: Definition): ServerRow {
  const { id, host, name, scope, owner, state, reason, cause, isMerged, launch } = definition;
  const recordedThrough = launch && recordedBy(launch) && targetOf(withoutSecrets(name, launch).launch);
  const obstacle = recordedThrough ? undefined : obstacleToWrapping(definition);
  const server = launch && serverBehind(launch);
  const safe = server && withoutSecrets(name, server).launch;
  return {
    id,
    host,
    name,
    scope,
    owner,
    ...placeOf(definition),
    state,
    reason,
    cause,
    isMerged,
    transport: safe?.transport,
    target: safe && targetOf(safe),
    settings: safe ? settingsOf(safe) : [],
    variables: server ? variablesOf(server) : [],
    recordedThrough,
    wrapObstacle: obstacle && `It cannot be recorded: ${obstacle.join('. ')}`,
  };
}
