import { join } from 'node:path';
import { asNumber, valueAt } from '../../json/value';
import { type Definition, placeOf, type ReadHost, type Status } from '../adapter';
import { EntryReader } from '../entry-reader';
import type { ConfigFile } from '../files/config-file';
import type { KeyPath } from '../files/outline';
import { type Survey, settle } from '../survey';
import { expandNothing } from '../template';
import { readCodexLaunch } from './entry';
import { codexGate } from './gate';
import { codexSystemFolder, type Layer, mergeValues, readLayers } from './layers';

/** Defines a server from the layers that have it, highest first. */
function defineMerged(survey: Survey, name: string, top: Layer, below: Layer[]): Definition {
  const path = ['mcp_servers', name];
  const files = [top, ...below].map(({ file }) => file);
  const reader = new EntryReader(files.map((file) => file.at(path)).reduce(mergeValues), expandNothing);
  const launch = readCodexLaunch(reader, survey.machine);
  const seconds = asNumber(reader.entry.tool_timeout_sec);
  const fileOf = (key: KeyPath): ConfigFile =>
    files.find((file) => file.at([...path, ...key]) !== undefined) ?? top.file;
  return survey.define(
    { ...top, name, path, launch, fileOf, inheritsEnv: false, timeoutMs: seconds && seconds * 1000 },
    reader,
  );
}

function defineMergedAway(survey: Survey, winner: Definition, layer: Layer): void {
  const { name, path } = winner;
  const reader = new EntryReader(layer.file.at(path), expandNothing);
  const kept = Object.keys(reader.entry).filter((key) => winner.fileOf([key]) === layer.file);
  const supplies = kept.length > 0 ? ` This file still supplies ${kept.join(', ')}.` : '';
  const reason = `It is merged key by key under the ${winner.scope} definition.${supplies}`;
  // Its faults are reported on the merged entry, so this reading of it is only for its own values.
  const launch = readCodexLaunch(new EntryReader(reader.entry, expandNothing), survey.machine);
  survey.define(
    {
      ...layer,
      name,
      path,
      launch,
      inheritsEnv: false,
      isMerged: true,
      state: 'shadowed',
      reason,
      cause: placeOf(winner),
    },
    reader,
  );
}

function requirementBlock(
  requirements: ConfigFile | undefined,
  { name, entry }: Definition,
): Status | undefined {
  if (requirements?.value.mcp_servers === undefined) return undefined;
  const path = ['mcp_servers', name, 'identity'];
  const key = entry.command === undefined ? 'url' : 'command';
  if (valueAt(requirements.at(path), key) === entry[key]) return undefined;
  const reason = `The administrator's requirements list no server with this name and ${key}.`;
  return { state: 'blocked', reason, cause: requirements.placeOf(path) };
}

export const readCodex: ReadHost = (survey, session) => {
  const { loaded, untrusted } = readLayers(survey, session);
  const requirements = survey.openSettings(join(codexSystemFolder(survey.machine), 'requirements.toml'));
  const namesIn = ({ file }: Layer): string[] => survey.namesAt(file, ['mcp_servers']);
  const having = (name: string): Layer[] =>
    loaded.filter(({ file }) => file.at(['mcp_servers', name]) !== undefined);

  const merged = new Map<string, Definition>();
  for (const layer of loaded)
    for (const name of namesIn(layer)) {
      const winner = merged.get(name);
      if (winner) defineMergedAway(survey, winner, layer);
      else merged.set(name, defineMerged(survey, name, layer, having(name).slice(1)));
    }
  for (const definition of merged.values()) {
    settle(definition, requirementBlock(requirements, definition));
    if (definition.entry.enabled === false)
      settle(definition, {
        state: 'off',
        reason: 'It has enabled = false.',
        cause: placeOf(definition, ['enabled']),
      });
  }
  for (const layer of untrusted)
    for (const name of namesIn(layer)) {
      const reason = 'Codex reads a project file only once the project is trusted.';
      settle(defineMerged(survey, name, layer, having(name)), { state: 'pending', reason });
    }
  for (const { file } of [...loaded, ...untrusted])
    for (const key of ['mcpServers', 'mcp-servers', 'servers'])
      survey.neverRead(file, key, 'Rename it to "mcp_servers".');
  const files = loaded.map(({ file }) => file);
  const summary = "Servers' names and instructions load at the start, and tools through tool search.";
  return { gates: { codex: codexGate(survey, files, merged, session) }, loading: { options: {}, summary } };
};
