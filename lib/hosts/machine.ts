import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Everything that decides where the hosts' files are, and what their variables hold. */
export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  project: string;
  env: Record<string, string | undefined>;
}

export function thisMachine(project: string = process.cwd()): Machine {
  return { platform: process.platform, home: homedir(), project: resolve(project), env: process.env };
}

export interface SystemFolders {
  linux: string;
  darwin: string;
  win32: string;
}

/** A machine-wide folder, moved under `MCP_LOUPE_SYSTEM_ROOT` (without its drive) when that is set. */
export function systemFolder({ platform, env }: Machine, folders: SystemFolders): string {
  const folder = platform === 'darwin' || platform === 'win32' ? folders[platform] : folders.linux;
  const root = env.MCP_LOUPE_SYSTEM_ROOT;
  return root ? join(root, ...folder.replace(/^[A-Z]:/, '').split(/[\\/]/)) : folder;
}

/** Where desktop applications keep their settings. */
export function applicationsFolder({ platform, home, env }: Machine): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The enclosing git repository, or the folder itself outside one. */
export function repositoryRoot(folder: string): string {
  return foldersUpFrom(folder).find((candidate) => existsSync(join(candidate, '.git'))) ?? folder;
}

export function isSamePath({ platform }: Machine, left: string, right: string): boolean {
  const comparable = (path: string): string => {
    const spelled =
      platform === 'win32'
        ? path
            .replace(/^\\\\\?\\/, '')
            .replaceAll('\\', '/')
            .toLowerCase()
        : path;
    return spelled.replace(/(.)\/$/, '$1');
  };
  return comparable(left) === comparable(right);
}
