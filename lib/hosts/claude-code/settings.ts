import { join } from 'node:path';
import { asObject } from '../../json/value';
import type { ConfigFile } from '../files/config-file';
import { present } from '../files/lookup';
import type { KeyPath } from '../files/outline';
import { isSamePath, type Machine, repositoryRoot, systemFolder } from '../machine';
import { STRICT_JSON, type Survey } from '../survey';

const MANAGED_FOLDERS = {
  linux: '/etc/claude-code',
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function claudeFolder({ env, home }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, '.claude');
}

/** The file of user and local servers, toggles and trust. */
export function statePath({ env, home }: Machine): string {
  return join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
}

export function localSettingsPath({ project }: Machine): string {
  return join(project, '.claude', 'settings.local.json');
}

export function managedFolder(machine: Machine): string {
  return systemFolder(machine, MANAGED_FOLDERS);
}

/** The path of a folder's record in the state file, whether or not it has one yet. */
export function projectKey(
  machine: Machine,
  state: ConfigFile | undefined,
  folder = machine.project,
): KeyPath {
  const known = Object.keys(asObject(state?.value.projects) ?? {}).find((key) =>
    isSamePath(machine, key, folder),
  );
  return ['projects', known ?? (machine.platform === 'win32' ? folder.replaceAll('\\', '/') : folder)];
}

export interface Settings {
  state?: ConfigFile;
  projectKey: KeyPath;
  managed?: ConfigFile;
  project?: ConfigFile;
  /** Every settings file, highest first. */
  layers: ConfigFile[];
  /** The same, less the project's two files while its folder is not trusted. */
  trustedLayers: ConfigFile[];
  isTrusted: boolean;
  isExactFolderTrusted: boolean;
  /** The variables that the settings add to Claude Code's environment. */
  env: Record<string, string>;
}

function envOf(layers: ConfigFile[]): Record<string, string> {
  const members = layers.toReversed().flatMap((file) => Object.entries(asObject(file.value.env) ?? {}));
  return Object.fromEntries(members.map(([name, value]) => [name, String(value)]));
}

export function readSettings(survey: Survey): Settings {
  const { machine } = survey;
  const open = (path: string): ConfigFile | undefined => survey.openSettings(path, STRICT_JSON);
  const state = survey.open(statePath(machine), STRICT_JSON);
  const managed = open(join(managedFolder(machine), 'managed-settings.json'));
  const user = open(join(claudeFolder(machine), 'settings.json'));
  const local = open(localSettingsPath(machine));
  const inProject = open(join(machine.project, '.claude', 'settings.json'));
  // In the home folder, the project's settings are the user's own.
  const project = inProject === user ? undefined : inProject;

  const trusts = (folder: string): boolean =>
    state?.at([...projectKey(machine, state, folder), 'hasTrustDialogAccepted']) === true;
  const isExactFolderTrusted = trusts(machine.project);
  const isTrusted = isExactFolderTrusted || trusts(repositoryRoot(machine.project));
  const layers = present([managed, local, project, user]);
  const trustedLayers = isTrusted ? layers : present([managed, user]);

  for (const file of layers) {
    survey.neverRead(file, 'mcpServers', 'Move the servers to .mcp.json, or add them with `claude mcp add`.');
    if (file !== managed)
      survey.neverRead(file, 'managedMcpServers', 'It counts only in managed-settings.json.');
  }
  survey.neverRead(state, 'permissions', 'Move the rules to settings.json in the .claude folder.');
  return {
    state,
    projectKey: projectKey(machine, state),
    managed,
    project,
    layers,
    trustedLayers,
    isTrusted,
    isExactFolderTrusted,
    env: envOf(trustedLayers),
  };
}
