import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packageRoot } from '@/lib/runtime/paths';

/** The content security policy allows exactly the inline scripts that Next wrote. */
function inlineScriptHashes(pages: string[]): string {
  const scripts = pages.flatMap((page) => [
    ...readFileSync(page, 'utf8').matchAll(/<script(?![^>]* src=)[^>]*>(.*?)<\/script>/gs),
  ]);
  const hashes = scripts.map(
    ([, code = '']) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`,
  );
  return [...new Set(hashes)].join(' ');
}

/** Builds the Next app into `dist/web`. */
export function buildPages(): void {
  const next = join(packageRoot, 'node_modules/next/dist/bin/next');
  const { status } = spawnSync(process.execPath, [next, 'build'], {
    cwd: packageRoot,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
  const folder = join(packageRoot, 'dist/web');
  rmSync(folder, { recursive: true, force: true });
  renameSync(join(packageRoot, 'out'), folder);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));
  for (const file of files)
    if (/\.(js|css)$/.test(file)) writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  writeFileSync(
    join(packageRoot, 'dist/script-hashes.txt'),
    inlineScriptHashes(files.filter((file) => file.endsWith('.html'))),
  );
}
