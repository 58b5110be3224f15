// Programs that only some checks need, kept in .cache/ and out of the project's own install.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { repositoryRoot } from './cli';

export const cacheFolder = join(repositoryRoot, '.cache');

/** Package managers keep their settings and caches in the real home. Nothing of Loupe's runs with this. */
export const installEnv: NodeJS.ProcessEnv = { ...process.env, HOME: userInfo().homedir };

/** Installs one exact version from npm, and returns its folder. */
export function ensurePackage(name: string, version: string) {
  const prefix = join(cacheFolder, `${name.replace(/\W/g, '')}-${version}`);
  const folder = join(prefix, 'node_modules', name);
  if (!existsSync(folder))
    execFileSync(
      'npm',
      [
        'install',
        '--prefix',
        prefix,
        '--no-audit',
        '--no-fund',
        '--ignore-scripts',
        '--loglevel=error',
        `${name}@${version}`,
      ],
      { env: installEnv, stdio: ['ignore', 2, 2] },
    );
  return folder;
}
