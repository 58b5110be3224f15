import { basename } from 'node:path';
import { structuredPatch } from 'diff';
import { LoupeError } from '../../errors';
import { asObject, type JsonObject } from '../../json/value';
import type { Definition } from '../adapter';
import { projectKey, statePath } from '../claude-code/settings';
import { type Host, readHost } from '../discover';
import { applyChanges, type FileChange, openForChange } from '../files/change';
import { ConfigFile } from '../files/config-file';
import { type Edit, editConfig } from '../files/edit';
import type { KeyPath } from '../files/outline';
import type { Launch, RemoteLaunch } from '../launch';
import { asWritten, renderTemplate, type Template } from '../template';
import { bridgeArguments } from './bridge';
import { installLauncher, launcherPath } from './launcher';
import { readWrapRecord, saveWrapRecord } from './ledger';
import { replaceTransport, transportFile, transportKeysOf, type WrapPlan } from './plan';
import { recordedBy } from './recorded';

const BY_HAND = 'Put `mcp-loupe record --name NAME --` in front of its command by hand.';

type Obstacle = [why: string, hint: string];

function obstacleInRemote({ transport, headersHelper, oauth }: RemoteLaunch): Obstacle | undefined {
  const hint = 'Connect to it from Loupe, or import a transcript, to see its traffic.';
  if (transport === 'ws') return ['the recorder does not bridge WebSocket servers', hint];
  if (headersHelper) return ['its headers come from a helper that only the host runs', hint];
  return (
    oauth && [
      "it signs in through the host, and the host's sign-in does not carry over to the recorder",
      hint,
    ]
  );
}

/** Why a server cannot be wrapped, if it cannot. */
export function obstacleToWrapping(definition: Definition): Obstacle | undefined {
  const { state, reason, scope, launch, host, file, entry } = definition;
  if (state === 'pending' || state === 'rejected' || state === 'blocked')
    return [
      `it is ${state}, and a wrapped copy would get past that. ${reason.slice(0, -1)}`,
      'Have the host accept it first.',
    ];
  if (state === 'shadowed') return ['another definition wins over this one', 'Wrap the one that wins.'];
  if (state === 'invalid' || !launch)
    return [`the host does not load it. ${reason.slice(0, -1)}`, 'Correct that first.'];
  if (scope === 'managed')
    return ['its file belongs to an administrator', 'Import a transcript to see its calls.'];
  if (scope === 'plugin')
    return [
      "an update would overwrite the plugin's file, and a copy would rename its tools",
      'Import a transcript to see its calls.',
    ];
  if (scope === 'subagent') return ["it is written inside a subagent's front matter", BY_HAND];
  if (host === 'vscode' && basename(file.path) === '.mcp.json')
    return ['VS Code shares this file with Claude Code', 'Define it in .vscode/mcp.json, and wrap that.'];
  if (entry.sandboxEnabled === true)
    return [
      'its sandbox would keep the recorder from writing',
      'Turn "sandboxEnabled" off while you record.',
    ];
  const holder = transportFile(definition);
  const keys = launch.transport === 'stdio' ? ['args'] : Object.keys(transportKeysOf(entry));
  const elsewhere = keys.find((key) => entry[key] !== undefined && definition.fileOf([key]) !== holder);
  if (elsewhere)
    return [`its "${elsewhere}" is set in another file than the rest`, `Move that key into ${holder.path}.`];
  return launch.transport === 'stdio' ? undefined : obstacleInRemote(launch);
}

/** In a command's environment Claude Code would expand the credentials that it blanks in a URL or header. */
function withBlanksKept(template: Template): string {
  return renderTemplate(template, ({ status, source }) => (status === 'blanked' ? '' : source));
}

function wrappingEdits({ name, entry }: Definition, launch: Launch, file: ConfigFile, path: KeyPath): Edit[] {
  const recorder = [launcherPath(), 'record', '--name', name];
  if (launch.transport === 'stdio')
    return [
      { set: [...path, 'command'], value: process.execPath },
      { prepend: [...path, 'args'], items: [...recorder, '--', asWritten(launch.command)] },
    ];
  const { args, env, forwarded } = bridgeArguments(launch, withBlanksKept);
  return replaceTransport(file, path, {
    type: entry.type === undefined ? undefined : 'stdio',
    command: process.execPath,
    args: [...recorder, ...args],
    env: Object.keys(env).length > 0 ? env : undefined,
    env_vars: forwarded.length > 0 ? forwarded : undefined,
  });
}

interface Rewrite {
  change: FileChange;
  path: KeyPath;
  wrapped: ConfigFile;
  existingSteps?: number;
}

function inPlace(definition: Definition, launch: Launch): Rewrite {
  const file = transportFile(definition);
  const wrapped = editConfig(file, wrappingEdits(definition, launch, file, definition.path));
  return {
    change: { file: file.path, before: file.text, after: wrapped.text },
    path: definition.path,
    wrapped,
  };
}

/** Claude Code's local scope beats the project's, so the shared file stays free of this machine's paths. */
function asPrivateCopy({ survey }: Host, definition: Definition, launch: Launch): Rewrite {
  const { file, before } = openForChange(statePath(survey.machine));
  const map = [...projectKey(survey.machine, file), 'mcpServers'];
  const path = [...map, definition.name];
  if (file.at(path) !== undefined)
    throw new LoupeError(
      'conflict',
      `${file.path} already has a local "${definition.name}", which does not load.`,
      'Correct or remove it first.',
    );
  const alone = new ConfigFile('entry.json', JSON.stringify(definition.entry));
  const entry: JsonObject = editConfig(alone, wrappingEdits(definition, launch, alone, [])).value;
  const wrapped = editConfig(file, [{ set: path, value: entry }]);

  const ownSteps =
    before === undefined
      ? -1
      : path.findIndex((_step, index) => file.at(path.slice(0, index + 1)) === undefined);
  const siblings = Object.keys(asObject(file.at(map)) ?? {});
  const earlierSteps = siblings.map(
    (name) => readWrapRecord(file.path, [...map, name])?.existingSteps ?? ownSteps,
  );
  return {
    change: { file: file.path, before, after: wrapped.text },
    path,
    wrapped,
    existingSteps: Math.min(ownSteps, ...earlierSteps),
  };
}

function refusal({ name }: Definition, [why, hint]: Obstacle): LoupeError {
  return new LoupeError('invalid-input', `Cannot wrap "${name}": ${why}.`, hint);
}

/** Reads the host again as it would be, since policy and plugins go by a server's command or URL. */
function consequences(host: Host, definition: Definition, { wrapped }: Rewrite): string[] {
  const after = readHost(
    host.id,
    host.survey.machine,
    {},
    new Map([[wrapped.path, wrapped.text]]),
  ).definitions;
  const result = after.find(
    ({ name, launch, state }) => name === definition.name && state !== 'shadowed' && recordedBy(launch),
  );
  if (result?.state !== definition.state)
    throw refusal(definition, [
      `${host.survey.label} would not load it behind the recorder. ${result?.reason.slice(0, -1) ?? 'Another definition would win'}`,
      'Import a transcript to see its calls.',
    ]);
  return after
    .filter(
      ({ name, id, state }) =>
        name !== definition.name && host.definitions.find((before) => before.id === id)?.state !== state,
    )
    .map(
      ({ name, state }) => `"${name}" becomes ${state}, since the two no longer look like the same server.`,
    );
}

function notesFor({ survey }: Host, definition: Definition, launch: Launch, { change }: Rewrite): string[] {
  const isCopy = change.file !== transportFile(definition).path;
  const isShared = survey.definitions.some((one) => one.isShared && one.file.path === change.file);
  const maySignIn = launch.transport !== 'stdio' && Object.keys(launch.headers).length === 0;
  return [
    isCopy && `${definition.file.path} is left as it is. This private copy wins over it until you unwrap.`,
    isShared &&
      `${survey.label} has no private scope above this project file, so it will hold this machine's paths. Unwrap before you commit it.`,
    maySignIn &&
      `If you signed in to this server in ${survey.label}, that sign-in does not carry over to the recorder.`,
    survey.host === 'cursor' &&
      "If your team's dashboard lists the allowed commands, it may not allow the recorder.",
    `Restart the server in ${survey.label} for the change to take effect.`,
  ].filter((note) => note !== false);
}

/** Plans to put the recorder in front of a server. Nothing is written until the plan is applied. */
export function planWrap(host: Host, definition: Definition): WrapPlan {
  const { launch } = definition;
  const recorded = recordedBy(launch);
  if (recorded) {
    const apply = (): string[] => {
      if (recorded.launcher === launcherPath()) installLauncher();
      return [];
    };
    return { changes: [], notes: [`"${definition.name}" is already being recorded.`], apply };
  }
  const obstacle = obstacleToWrapping(definition);
  if (obstacle || !launch) throw refusal(definition, obstacle ?? ['it has no command or URL', BY_HAND]);

  const hasPrivateScope = host.id === 'claude-code' && definition.scope === 'project';
  const rewrite = hasPrivateScope ? asPrivateCopy(host, definition, launch) : inPlace(definition, launch);
  const { change, path, wrapped, existingSteps } = rewrite;
  const apply = (): string[] => {
    installLauncher();
    const backups = applyChanges([change]);
    saveWrapRecord(change.file, path, {
      undo: [1, 0].map((context) =>
        structuredPatch('', '', wrapped.text, change.before ?? '', '', '', { context }),
      ),
      line: wrapped.placeOf(path).line,
      original: transportKeysOf(definition.entry),
      wrapped: transportKeysOf(wrapped.at(path)),
      existingSteps,
    });
    return backups;
  };
  const notes = [...consequences(host, definition, rewrite), ...notesFor(host, definition, launch, rewrite)];
  return { changes: [change], notes, apply };
}
