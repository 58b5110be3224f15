import { cpSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { requireExternals } from './require-externals';

const root = resolve(import.meta.dirname, '../..');

export const BUNDLE_OPTIONS: BuildOptions = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  external: ['better-sqlite3', '@napi-rs/keyring', 'next'],
  // Bundled CommonJS packages still call `require` for Node's own modules, and ask where they are.
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  plugins: [requireExternals],
  logLevel: 'warning',
};

/** A host waits for these at each start, and one file loads faster than twenty shared ones. */
const SINGLE_FILES = ['record-stdio', 'writer.worker'];

function workerEntries(folder: string): Array<{ in: string; out: string }> {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({ in: join(folder, file), out: basename(file, '.ts') }));
}

/** Bundles the command, and every `*.worker.ts` under `lib/` and `cli/`, flat into `dist/cli`. */
export async function buildCli(): Promise<void> {
  const outdir = join(root, 'dist/cli');
  rmSync(outdir, { recursive: true, force: true });
  const entries = [
    { in: 'cli/main.ts', out: 'main' },
    { in: 'cli/record-stdio.ts', out: 'record-stdio' },
    ...workerEntries('lib'),
    ...workerEntries('cli'),
  ];
  const external = [...(BUNDLE_OPTIONS.external ?? []), './record-stdio.js'];
  for (const splitting of [true, false]) {
    const entryPoints = entries.filter(({ out }) => SINGLE_FILES.includes(out) !== splitting);
    await build({ ...BUNDLE_OPTIONS, absWorkingDir: root, entryPoints, outdir, splitting, external });
  }
  cpSync(join(root, 'prisma-free-db/migrations'), join(outdir, 'migrations'), { recursive: true });
}
