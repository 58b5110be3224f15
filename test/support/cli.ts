import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Sandbox } from './sandbox';

export const repositoryRoot = resolve(import.meta.dirname, '../..');
export const cliPath = resolve(repositoryRoot, 'dist/cli/main.js');

export function spawnCli(sandbox: Sandbox, args: string[], env: Record<string, string> = {}) {
  return spawn(process.execPath, [cliPath, ...args], {
    cwd: sandbox.project,
    env: { ...sandbox.env, ...env },
  });
}

/** Runs `mcp-loupe` to its end inside the sandbox. */
export async function runCli(sandbox: Sandbox, args: string[], { input = '', env = {} } = {}) {
  const child = spawnCli(sandbox, args, env);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code, json: () => JSON.parse(stdout) };
}
