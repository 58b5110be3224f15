import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { LoupeError, messageOf } from '../../errors';
import { cliEntry, dataFolder, packageRoot } from '../../runtime/paths';
import { LAUNCHER_NAME } from './recorded';

// Loupe may be running from a cache or a checkout that goes away, so hosts start a copy in the data folder.

/** Needed only to build a native module. */
const BUILD_ONLY = /^(node-addon-api|deps|src|node_modules|obj|obj\.target|\.deps)$|\.a$/;
/** A recorder that is still running may yet load files of the copy that it started from. */
const COPIES_KEPT = 2;

export function launcherPath(): string {
  return join(dataFolder(), 'recorder', LAUNCHER_NAME);
}

function buildId(): string {
  const folder = dirname(cliEntry);
  const hash = createHash('sha256');
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.js')))
    hash.update(readFileSync(join(folder, name)));
  return hash.digest('hex').slice(0, 12);
}

function copyDependencies(from: string, modulesFolder: string): void {
  const manifest = join(from, 'package.json');
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, 'utf8'));
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const found = createRequire(manifest)
      .resolve.paths(name)
      ?.map((folder) => join(folder, name))
      .find(existsSync);
    const target = join(modulesFolder, name);
    if (!found || BUILD_ONLY.test(name) || existsSync(target)) continue;
    const source = realpathSync(found);
    cpSync(source, target, {
      recursive: true,
      dereference: true,
      filter: (path) => !BUILD_ONLY.test(basename(path)),
    });
    copyDependencies(source, modulesFolder);
  }
}

function copyPackage(target: string): void {
  const staging = mkdtempSync(`${target}.partial-`);
  try {
    const cliFolder = dirname(cliEntry);
    cpSync(cliFolder, join(staging, relative(packageRoot, cliFolder)), { recursive: true });
    cpSync(join(packageRoot, 'package.json'), join(staging, 'package.json'));
    copyDependencies(packageRoot, join(staging, 'node_modules'));
    if (!existsSync(target)) renameSync(staging, target);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function launcherSource(build: string): string {
  return `// Starts Loupe's recorder for the servers that \`mcp-loupe hosts wrap\` has wrapped.
import { resolve } from 'node:path';
process.env.MCP_LOUPE_HOME ||= resolve(import.meta.dirname, '..');
await import('./${build}/dist/cli/main.js');
`;
}

function removeOldCopies(folder: string, current: string): void {
  const others = readdirSync(folder)
    .filter((name) => /^[\da-f]{12}$/.test(name) && name !== current)
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of others.slice(COPIES_KEPT - 1)) rmSync(old, { recursive: true, force: true });
}

/** Makes the launcher start this version of Loupe. It does nothing when it already does. */
export function installLauncher(): void {
  const launcher = launcherPath();
  const folder = dirname(launcher);
  try {
    const build = buildId();
    mkdirSync(folder, { recursive: true });
    if (!existsSync(join(folder, build))) copyPackage(join(folder, build));
    const source = launcherSource(build);
    if (existsSync(launcher) && readFileSync(launcher, 'utf8') === source) return;
    writeFileAtomic.sync(launcher, source);
    removeOldCopies(folder, build);
  } catch (error) {
    throw new LoupeError(
      'storage',
      `Cannot copy the recorder to ${folder}: ${messageOf(error)}.`,
      "Check the folder's permissions and the free disk space.",
    );
  }
}
