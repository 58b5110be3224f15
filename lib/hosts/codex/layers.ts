import { join } from 'node:path';
import { asObject, asString, isJsonObject, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import type { ConfigFile } from '../files/config-file';
import { foldersUpFrom, isSamePath, type Machine, repositoryRoot, systemFolder } from '../machine';
import type { Scope, Session } from '../model';
import type { Survey } from '../survey';

const SYSTEM_FOLDERS = { linux: '/etc/codex', darwin: '/etc/codex', win32: 'C:\\ProgramData\\OpenAI\\Codex' };

export function codexFolder({ env, home }: Machine): string {
  return env.CODEX_HOME || join(home, '.codex');
}

export function codexSystemFolder(machine: Machine): string {
  return systemFolder(machine, SYSTEM_FOLDERS);
}

export interface Layer {
  scope: Scope;
  file: ConfigFile;
}

export interface Layers {
  /** The files that Codex reads, highest first. */
  loaded: Layer[];
  /** Project files that it passes over until the project is trusted. */
  untrusted: Layer[];
}

/** Tables merge key by key; any other value of the higher layer replaces the lower one's. */
export function mergeValues(
  higher: JsonValue | undefined,
  lower: JsonValue | undefined,
): JsonValue | undefined {
  if (!isJsonObject(higher) || !isJsonObject(lower)) return higher ?? lower;
  const keys = new Set([...Object.keys(lower), ...Object.keys(higher)]);
  return Object.fromEntries(
    [...keys].map((key) => [key, mergeValues(valueAt(higher, key), valueAt(lower, key))]),
  );
}

function isTrusted(machine: Machine, projects: JsonObject, folders: string[]): boolean {
  const levels = folders.map((folder) => {
    const key = Object.keys(projects).find((written) => isSamePath(machine, written, folder));
    return key && asString(valueAt(projects, key, 'trust_level'));
  });
  return levels.find(Boolean) === 'trusted';
}

export function readLayers(survey: Survey, session: Session): Layers {
  const { machine } = survey;
  const open = (scope: Scope, path: string): Layer[] => {
    const file = survey.openSettings(path);
    return file ? [{ scope, file }] : [];
  };
  const home = codexFolder(machine);
  const system = codexSystemFolder(machine);
  const userPath = join(home, 'config.toml');
  const managed = open('managed', join(machine.platform === 'win32' ? home : system, 'managed_config.toml'));
  const personal = [
    ...(session.profile ? open('user', join(home, `${session.profile}.config.toml`)) : []),
    ...open('user', userPath),
    ...open('managed', join(system, 'config.toml')),
  ];

  const upwards = foldersUpFrom(machine.project);
  const folders = upwards.slice(0, upwards.indexOf(repositoryRoot(machine.project)) + 1);
  const project = folders
    .map((folder) => join(folder, '.codex', 'config.toml'))
    .filter((path) => path !== userPath)
    .flatMap((path) => open('project', path));
  const projects = [...managed, ...personal]
    .map(({ file }) => file.value.projects)
    .reduce(mergeValues, undefined);
  return isTrusted(machine, asObject(projects) ?? {}, folders)
    ? { loaded: [...managed, ...project, ...personal], untrusted: [] }
    : { loaded: [...managed, ...personal], untrusted: project };
}
