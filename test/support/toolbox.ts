// Programs that only some checks need, kept in .cache/ and out of the project's own install.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { repositoryRoot } from './cli';

export const cacheFolder = join(repositoryRoot, '.cache');

/** Package managers keep their settings and caches in the real home. Nothing of Loupe's runs with this. */
export const installEnv: NodeJS.ProcessEnv = { ...process.env, HOME: userInfo().homedir };

/** A Node of this major version: the running one, `MCP_LOUPE_NODE_<major>`, or conda-forge's. */
export function ensureNode(major: number) {
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  const folder = join(cacheFolder, `node-${major}`);
  const node = installEnv[`MCP_LOUPE_NODE_${major}`] ?? join(folder, 'bin/node');
  if (existsSync(node)) return node;
  try {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', `nodejs=${major}`], {
      env: installEnv,
      stdio: ['ignore', 2, 2],
    });
  } catch (cause) {
    throw new Error(
      `This needs Node ${major}. Install micromamba, or set MCP_LOUPE_NODE_${major} to its path.`,
      { cause },
    );
  }
  return node;
}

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

/** The environment in which npm installs for another Node, and compiles SQLite against that one's headers. */
export function installEnvFor(node: string): NodeJS.ProcessEnv {
  const headers = node === process.execPath ? {} : { npm_config_nodedir: dirname(dirname(node)) };
  return { ...installEnv, ...headers, PATH: dirname(node) + delimiter + installEnv.PATH, JOBS: 'max' };
}
