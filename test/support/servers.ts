import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { cliPath, repositoryRoot, spawnCli } from './cli';
import { freePort, stop, waitForOutput } from './processes';
import type { Sandbox } from './sandbox';

// Commands are lists of words: put one after `--`, or turn it into a config with `stdio`.

export function npmServer(name: 'everything' | 'filesystem' | 'memory', ...args: string[]) {
  return [
    process.execPath,
    join(repositoryRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  ];
}

/** A script in test/servers. */
export function testServer(name: string, ...args: string[]) {
  return [process.execPath, join(repositoryRoot, `test/servers/${name}.mjs`), ...args];
}

export const demoServer = [process.execPath, cliPath, 'demo'];

export function stdio([command, ...args]: string[], settings: object = {}) {
  return { transport: 'stdio' as const, command, args, ...settings };
}

export async function startHttpDemo(sandbox: Sandbox, ...args: string[]) {
  const child = spawnCli(sandbox, ['demo', '--listen', '0', ...args]);
  return { url: await waitForOutput(child, /http:\S+\/mcp/), stop: () => stop(child) };
}

export async function startHttpEverything(sandbox: Sandbox, mode: 'streamableHttp' | 'sse', port?: number) {
  const PORT = String(port ?? (await freePort()));
  const [command, ...args] = npmServer('everything', mode);
  const child = spawn(command, args, { env: { ...sandbox.env, PORT } });
  await waitForOutput(child, /on port \d+/);
  return {
    url: `http://127.0.0.1:${PORT}/${mode === 'sse' ? 'sse' : 'mcp'}`,
    port: Number(PORT),
    stop: () => stop(child, 'SIGKILL'),
  };
}
