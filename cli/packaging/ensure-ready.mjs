// Installs and builds whatever is missing or out of date. Plain JavaScript, since it runs before any install.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

process.chdir(resolve(import.meta.dirname, '../..'));

const SOURCE_FOLDERS = ['app', 'cli', 'components', 'lib', 'prisma-free-db'];

function hashOf(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

function sourceFiles() {
  const entries = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }),
  );
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

function unlessCurrent(stampFile, stamp, work) {
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  work();
  writeFileSync(stampFile, stamp);
}

function run(announcement, command) {
  console.error(announcement);
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// As `prepare`, this runs at the end of an install, so the packages are current.
const isAfterInstall = process.argv.includes('--build-only');
const packages = hashOf(['package.json', 'package-lock.json'].filter(existsSync));

unlessCurrent('node_modules/.loupe-stamp', packages, () => {
  if (!isAfterInstall) run('Installing packages.', 'npm ci --include=dev --no-audit --no-fund');
});
unlessCurrent('dist/.stamp', packages + hashOf([...sourceFiles(), 'next.config.ts']), () =>
  run('Building Loupe.', 'npm run --silent build'),
);
