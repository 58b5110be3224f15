import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Machine } from '../../lib/hosts/machine';
import type { Sandbox } from '../support/sandbox';

export const fixturePath = (name: string) => resolve(import.meta.dirname, '../fixtures/hosts', name);
export const fixture = (name: string) => readFileSync(fixturePath(name), 'utf8');

/** Lays hosts' files out in a sandbox. A path starts with `~/` for the home, `/` for the system, or is the project's. */
export function hostFiles(sandbox: Sandbox) {
  const pathOf = (path: string) => {
    if (path.startsWith('~/')) return join(sandbox.home, path.slice(2));
    return join(path.startsWith('/') ? sandbox.system : sandbox.project, path);
  };
  const write = (path: string, content: unknown) => {
    mkdirSync(dirname(pathOf(path)), { recursive: true });
    writeFileSync(
      pathOf(path),
      typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`,
    );
    return pathOf(path);
  };
  const machine: Machine = {
    platform: 'linux',
    home: sandbox.home,
    project: sandbox.project,
    env: { MCP_LOUPE_SYSTEM_ROOT: sandbox.system },
  };

  /** Copies a sample, with this sandbox's project in place of the one that it names. */
  const place = (sample: string, path: string) =>
    write(
      path,
      fixture(sample)
        .replace('"/home/dev/src/shop"', JSON.stringify(sandbox.project))
        .replace(String.raw`'C:\Users\Dev\src\shop'`, `'${sandbox.project}'`),
    );

  function placeSamples() {
    for (const [sample, path] of Object.entries(SAMPLES)) place(sample, path);
    const install = { scope: 'user', installPath: pathOf(PLUGIN_ROOT), version: '1.0.0' };
    write('~/.claude/plugins/installed_plugins.json', {
      version: 2,
      plugins: { 'shop@example-market': [install] },
    });
  }
  return {
    ...sandbox,
    machine,
    pathOf,
    write,
    place,
    placeSamples,
    read: (path: string) => readFileSync(pathOf(path), 'utf8'),
  };
}

const PLUGIN_ROOT = '~/.claude/plugins/cache/example-market/shop/1.0.0';

export const SAMPLES = {
  'claude-code/user-state.json': '~/.claude.json',
  'claude-code/project-mcp.json': '.mcp.json',
  'claude-code/project-settings.json': '.claude/settings.json',
  'claude-code/plugin-mcp.json': `${PLUGIN_ROOT}/.mcp.json`,
  'claude-code/subagent.md': '.claude/agents/stock-checker.md',
  'codex/user-config.toml': '~/.codex/config.toml',
  'codex/project-config.toml': '.codex/config.toml',
  'cursor/mcp.json': '.cursor/mcp.json',
  'cursor/permissions.json': '.cursor/permissions.json',
  'cursor/cli.json': '.cursor/cli.json',
  'claude-desktop/config-windows.json': '~/.config/Claude/claude_desktop_config.json',
  'vscode/mcp.json': '.vscode/mcp.json',
  'gemini-cli/settings.json': '.gemini/settings.json',
};
