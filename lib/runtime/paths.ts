import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** This file is two folders deep both in the source (`lib/runtime`) and in the bundle (`dist/cli`). */
export const packageRoot: string = resolve(import.meta.dirname, '../..');

export const cliEntry: string = join(packageRoot, 'dist/cli/main.js');

/** Loupe's data folder, created owner-only on first use. */
export function dataFolder(): string {
  const folder = resolve(process.env.MCP_LOUPE_HOME || envPaths('mcp-loupe', { suffix: '' }).data);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
