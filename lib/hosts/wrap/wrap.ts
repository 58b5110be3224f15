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
import type { Launch } from '../launch';
import { asWritten, renderTemplate, type Template } from '../template';
import { bridgeArguments } from './bridge';
import { installLauncher, launcherPath } from './launcher';
import { readWrapRecord, saveWrapRecord } from './ledger';
import { IMPORT_INSTEAD, type Obstacle, obstacleToWrapping } from './obstacles';
import { replaceTransport, transportFile, transportKeysOf, type WrapPlan } from './plan';
import { recordedBy } from './recorded';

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
      IMPORT_INSTEAD,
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
      `A sign-in made in ${survey.label} does not carry over. If the server needs one, connect to it from Loupe first: the recorder uses Loupe's.`,
    survey.host === 'cursor' &&
      "If your team's dashboard lists the allowed commands, it may not allow the recorder.",
    `Restart the server in ${survey.label} for the change to take effect.`,
  ].filter((note) => note !== false);
}

/** Plans to put the recorder in front of a server. Nothing is written until the plan is applied. */
export function planWrap(host: Host, definition: Definition): WrapPlan {
  const recorded = recordedBy(definition.launch);
  if (recorded) {
    const apply = (): string[] => {
      if (recorded.launcher === launcherPath()) installLauncher();
      return [];
    };
    return { changes: [], notes: [`"${definition.name}" is already being recorded.`], apply };
  }
  const obstacle = obstacleToWrapping(definition);
  if (obstacle) throw refusal(definition, obstacle);
  const launch = definition.launch as Launch;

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
