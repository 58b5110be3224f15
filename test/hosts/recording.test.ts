import { execFile } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { repositoryRoot, runCli } from '../support/cli';
import { npmServer, startHttpEverything } from '../support/servers';
import { callAsHost } from './play-host';
import { test } from './support';

const echoed = { content: [{ type: 'text', text: 'Echo: through the recorder' }] };
const input = { message: 'through the recorder' };

test('a wrapped server is still recorded after the cache that Loupe ran from is cleared', async ({ pc }) => {
  const cache = pc.pathOf('~/.npm/_npx/0123');
  const installed = join(cache, 'node_modules/mcp-loupe');
  for (const part of ['dist/cli', 'package.json'])
    cpSync(join(repositoryRoot, part), join(installed, part), { recursive: true });
  symlinkSync(join(repositoryRoot, 'node_modules'), join(installed, 'node_modules'), 'junction');
  const [command, ...args] = npmServer('everything');
  pc.write('~/.cursor/mcp.json', { mcpServers: { all: { command, args } } });

  const wrap = [join(installed, 'dist/cli/main.js'), 'hosts', 'wrap', 'all', '--yes'];
  await promisify(execFile)(process.execPath, wrap, { cwd: pc.project, env: pc.env });
  rmSync(cache, { recursive: true });

  expect(
    await callAsHost(pc, JSON.parse(pc.read('~/.cursor/mcp.json')).mcpServers.all, 'echo', input),
  ).toEqual(echoed);
  expect((await runCli(pc, ['traces', 'export', 'last'])).stdout).toContain('Echo: through the recorder');
  const [total] = (await runCli(pc, ['hosts', 'cost', '--json'])).json().hosts;
  expect(total.servers).toEqual([expect.objectContaining({ name: 'all', isByName: false })]);
});

test('a wrapped remote server gets the headers that its host would send, and no more', async ({ pc }) => {
  const server = await startHttpEverything(pc, 'streamableHttp');
  onTestFinished(async () => void (await server.stop()));
  const headers = { Authorization: 'Bearer planted-credential', 'X-Note': '${HOME}' };
  pc.write('~/.cursor/mcp.json', { mcpServers: { all: { url: server.url, headers } } });
  await runCli(pc, ['hosts', 'wrap', 'all', '--yes']);

  expect(
    await callAsHost(pc, JSON.parse(pc.read('~/.cursor/mcp.json')).mcpServers.all, 'echo', input),
  ).toEqual(echoed);
  const { stdout } = await runCli(pc, ['traces', 'export', 'last']);
  expect(stdout).toMatch(/"authorization":"Bearer \{\{masked:/i);
  expect(stdout).toMatch(/"x-note":"\$\{HOME\}"/i);
  expect(stdout).not.toContain('planted-credential');
});
