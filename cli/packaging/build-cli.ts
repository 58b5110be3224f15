import { cpSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';

const root = resolve(import.meta.dirname, '../..');

export const BUNDLE_OPTIONS: BuildOptions = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  external: ['better-sqlite3', '@napi-rs/keyring', 'next'],
  // Bundled CommonJS packages still call `require` for Node's own modules, and ask where they are.
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  logLevel: 'warning',
};

function workerEntries(folder: string): Array<{ in: string; out: string }> {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({ in: join(folder, file), out: basename(file, '.ts') }));
}

/** Bundles the command, and every `*.worker.ts` under `lib/` and `cli/`, flat into `dist/cli`. */
export async function buildCli(): Promise<void> {
  const outdir = join(root, 'dist/cli');
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: [{ in: 'cli/main.ts', out: 'main' }, ...workerEntries('lib'), ...workerEntries('cli')],
    outdir,
    ...BUNDLE_OPTIONS,
  });
  cpSync(join(root, 'prisma-free-db/migrations'), join(outdir, 'migrations'), { recursive: true });
}
