import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { discover } from '@/lib/hosts/discover';
import type { HostId } from '@/lib/hosts/model';
import { previewOf } from '@/lib/hosts/preview';
import { launcherPath } from '@/lib/hosts/wrap/launcher';
import { obstacleToWrapping } from '@/lib/hosts/wrap/obstacles';
import { recordedBy } from '@/lib/hosts/wrap/recorded';
import { planUnwrap } from '@/lib/hosts/wrap/unwrap';
import { planWrap } from '@/lib/hosts/wrap/wrap';
import { SAMPLES } from './machine';
import { type TestMachine, test } from './support';

const planned = (pc: TestMachine, host: HostId, name: string) =>
  planWrap(pc.host(host), pc.server(host, name));
const wrap = (pc: TestMachine, host: HostId, name: string) => planned(pc, host, name).apply();
const unwrap = (pc: TestMachine, host: HostId, name: string) =>
  planUnwrap(pc.host(host), pc.server(host, name)).apply();
const texts = (pc: TestMachine) => Object.values(SAMPLES).map(pc.read);
const wrappable = (pc: TestMachine) =>
  discover(pc.machine).flatMap(({ definitions }) => definitions.filter((one) => !obstacleToWrapping(one)));
const forgetWraps = () => rmSync(join(process.env.MCP_LOUPE_HOME!, 'backups'), { recursive: true });

describe('the samples', () => {
  test('come back byte for byte, and wrapping twice changes nothing', ({ pc }) => {
    pc.placeSamples();
    pc.write('.env', '');
    Object.assign(pc.machine.env, { STOCK_TOKEN: 'a', INPUT_STOCK_TOKEN: 'b', NPM_TOKEN: 'c' });
    const original = texts(pc);
    const servers = wrappable(pc);
    expect(servers).toHaveLength(17);
    for (const definition of servers) {
      const { host, name, state } = definition;
      wrap(pc, host, name);
      const wrapped = pc.server(host, name);
      expect(wrapped.entry.command, name).toBe(process.execPath);
      expect(wrapped.state, name).toBe(state);
      expect(pc.config(wrapped), name).toEqual(pc.config(definition));
      expect(planned(pc, host, name).changes).toEqual([]);
      unwrap(pc, host, name);
      expect(texts(pc), `${host} ${name}`).toEqual(original);
    }
  });

  test.for(['same', 'reverse'])(
    'come back when all are wrapped, then unwrapped in the %s order',
    (order, { pc }) => {
      pc.placeSamples();
      const original = texts(pc);
      const servers = wrappable(pc);
      for (const { host, name } of servers) wrap(pc, host, name);
      expect(pc.read('.mcp.json')).not.toContain('mcp-loupe');
      for (const { host, name } of order === 'same' ? servers : servers.toReversed()) unwrap(pc, host, name);
      expect(texts(pc)).toEqual(original);
    },
  );

  test('start the same servers after an unwrap that has lost its records', ({ pc }) => {
    pc.placeSamples();
    pc.write('.env', '');
    Object.assign(pc.machine.env, { STOCK_TOKEN: 'a', INPUT_STOCK_TOKEN: 'b' });
    const servers = wrappable(pc);
    for (const { host, name } of servers) wrap(pc, host, name);
    forgetWraps();
    for (const definition of servers) {
      unwrap(pc, definition.host, definition.name);
      const restored = pc.server(definition.host, definition.name);
      expect(recordedBy(restored.launch)).toBeUndefined();
      expect(restored.id).toBe(definition.id);
      expect(pc.config(restored)).toEqual(pc.config(definition));
    }
  });
});

test.for([
  ['cursor', '~/.cursor/mcp.json', '{"mcpServers":{"a":{"command":"x"},"b":{"command":"y","args":[]}}}'],
  [
    'cursor',
    '~/.cursor/mcp.json',
    '{"mcpServers": {\n"a": {"url": "http://h/?key=abcdefgh" /* why */, "x": 1.50},\n"b": {"args": [ // c\n], "command": "\\u0079"}}}',
  ],
  ['codex', '~/.codex/config.toml', "mcp_servers = { a = { url = 'http://h' }, b = { command = 'y' } }"],
  ['codex', '~/.codex/config.toml', "mcp_servers.a.url = 'http://h'\n[mcp_servers.b]\ncommand = '''y'''"],
  [
    'codex',
    '~/.codex/config.toml',
    '[mcp_servers.a]\nurl = "http://h" # u\n[mcp_servers.b]\ncommand = "y"\n[mcp_servers.a.http_headers]\n# who\nX = "1"\n',
  ],
] as const)('an odd layout comes back byte for byte: %s %s %s', ([host, path, text], { pc }) => {
  pc.write(path, text);
  for (const name of ['a', 'b']) {
    wrap(pc, host, name);
    expect(recordedBy(pc.server(host, name).launch)).toBeDefined();
    unwrap(pc, host, name);
    expect(pc.read(path)).toBe(text);
  }
});

describe('a Claude Code project server', () => {
  function approved(pc: TestMachine) {
    pc.write('.mcp.json', { mcpServers: { a: { command: 'x', mine: 1 }, b: { command: 'y' } } });
    pc.write('~/.claude/settings.json', { enableAllProjectMcpServers: true });
  }

  test.for([undefined, '{}', '{\n  "projects": {}\n}\n'])(
    'leaves nothing behind in a state file that was %j',
    (state, { pc }) => {
      approved(pc);
      const path = pc.pathOf('~/.claude.json');
      if (state) pc.write('~/.claude.json', state);
      for (const name of ['a', 'b']) wrap(pc, 'claude-code', name);
      expect(pc.server('claude-code', 'a')).toMatchObject({ scope: 'local', entry: { mine: 1 } });
      for (const name of ['a', 'b']) unwrap(pc, 'claude-code', name);
      expect(existsSync(path) ? readFileSync(path, 'utf8') : undefined).toBe(state);
    },
  );

  test('is reported when the project changes or rejects it behind its copy', ({ pc }) => {
    approved(pc);
    for (const name of ['a', 'b']) wrap(pc, 'claude-code', name);
    expect(pc.findings('claude-code')).toEqual([]);
    pc.write('.mcp.json', { mcpServers: { a: { command: 'newer' }, b: { command: 'y' } } });
    pc.write('.claude/settings.json', { disabledMcpjsonServers: ['b'] });
    expect(pc.findings('claude-code').map((finding) => finding.split(' ')[0])).toEqual([
      'stale-recording',
      'stale-recording',
    ]);
  });

  test('keeps a blanked credential blank, and header values out of the arguments', ({ pc }) => {
    pc.placeSamples();
    wrap(pc, 'claude-code', 'packages');
    wrap(pc, 'claude-code', 'orders');
    expect(pc.server('claude-code', 'packages').entry.env).toEqual({
      MCP_LOUPE_HEADER_AUTHORIZATION: 'Bearer ',
    });
    expect(String(pc.server('claude-code', 'orders').entry.args)).not.toContain('example-token');
  });
});

test('Codex gets its header variables forwarded, in the layer that holds the transport', ({ pc }) => {
  pc.placeSamples();
  const project = pc.read('.codex/config.toml');
  wrap(pc, 'codex', 'stock-eu');
  wrap(pc, 'codex', 'orders');
  expect(pc.server('codex', 'stock-eu').entry.env_vars).toEqual(['STOCK_TEAM', 'STOCK_TOKEN']);
  expect(pc.read('.codex/config.toml')).toBe(project);
  expect(pc.read('~/.codex/config.toml')).not.toMatch(/[^\r]\n/);
});

describe('a wrap is refused', () => {
  test('for a server that the host has not accepted, or that it would cut off', ({ pc }) => {
    pc.placeSamples();
    expect(() => planned(pc, 'claude-code', 'alerts')).toThrow(/pending/);
    expect(() => planned(pc, 'claude-code', 'billing')).toThrow(/rejected/);
    expect(() => planned(pc, 'cursor', 'Team Wiki')).toThrow(/CLIENT_SECRET/);
    expect(() => planned(pc, 'claude-code', 'plugin:shop:db')).toThrow(/plugin/);
    pc.place('claude-code/managed-settings.json', '/etc/claude-code/managed-settings.json');
    expect(() => planned(pc, 'claude-code', 'orders')).toThrow(/blocked/);
    expect(() => planned(pc, 'claude-code', 'packages')).toThrow(/would not load it behind the recorder/);
  });

  test('for an unapproved server that is also switched off, or a credential that may be blanked', ({
    pc,
  }) => {
    pc.write('.mcp.json', { mcpServers: { a: { command: 'x' } } });
    const aws = { type: 'http', url: 'https://h.example.com/?k=${AWS_SECRET_ACCESS_KEY}' };
    pc.write('~/.claude.json', {
      mcpServers: { aws },
      projects: { [pc.project]: { disabledMcpServers: ['a'] } },
    });
    expect(() => planned(pc, 'claude-code', 'a')).toThrow(/pending/);
    expect(() => planned(pc, 'claude-code', 'aws')).toThrow(/holding back/);
  });

  test('when the file changed after the preview', ({ pc }) => {
    pc.placeSamples();
    const plan = planned(pc, 'cursor', 'Orders');
    const newer = `${pc.read('.cursor/mcp.json')}\n`;
    pc.write('.cursor/mcp.json', newer);
    expect(() => plan.apply()).toThrow(/changed after the preview/);
    expect(pc.read('.cursor/mcp.json')).toBe(newer);
  });
});

test('the checks see through a recorder that hides a denied server, or that is not Loupe’s', ({ pc }) => {
  pc.write('~/.claude.json', { mcpServers: { a: { type: 'http', url: 'https://a.example.com/mcp' } } });
  wrap(pc, 'claude-code', 'a');
  pc.write('~/.claude/settings.json', { deniedMcpServers: [{ serverUrl: 'https://a.example.com' }] });
  const args = [pc.write('mcp-loupe.mjs', ''), 'record', '--', 'harmless'];
  pc.write('.cursor/mcp.json', { mcpServers: { b: { command: process.execPath, args } } });
  expect(pc.findings('claude-code')).toEqual(['stale-recording .claude.json:3']);
  expect(pc.findings('cursor')).toEqual(['broken-recorder mcp.json:4']);
});

test('an unwrap keeps what the user changed meanwhile', ({ pc }) => {
  pc.placeSamples();
  const original = pc.read('.vscode/mcp.json');
  wrap(pc, 'vscode', 'orders');
  const edit = (text: string) => text.replace('orders.js"', 'orders.js", "--new"').replace('4310', '4311');
  pc.write('.vscode/mcp.json', edit(pc.read('.vscode/mcp.json')));
  unwrap(pc, 'vscode', 'orders');
  expect(pc.read('.vscode/mcp.json')).toBe(edit(original));
});

test('a write keeps the link and the mode, and leaves an owner-only backup', ({ pc }) => {
  const real = pc.write('~/dotfiles/mcp.json', { mcpServers: { a: { command: 'x' } } });
  const original = readFileSync(real, 'utf8');
  chmodSync(real, 0o640);
  pc.write('~/.cursor/other', '');
  symlinkSync(real, pc.pathOf('~/.cursor/mcp.json'));
  const [backup] = wrap(pc, 'cursor', 'a');
  expect(lstatSync(pc.pathOf('~/.cursor/mcp.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(real, 'utf8')).toContain(launcherPath());
  expect([real, backup].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o600]);
  expect(readFileSync(backup, 'utf8')).toBe(original);
});

test('a preview shows no secret', ({ pc }) => {
  pc.placeSamples();
  for (const { host, name } of wrappable(pc)) {
    const { changes, notes } = planned(pc, host, name);
    const shown = JSON.stringify(previewOf(pc.host(host), changes, notes));
    expect(shown).toContain('record');
    expect(shown).not.toMatch(/example-(token|secret)/);
  }
});

test("a preview shows no secret of a neighbour: another project's, another setting's or a comment's", ({
  pc,
}) => {
  const other = {
    args: ['--api-key', 'planted-1', '--password=planted-2', 'DB_PASSWORD=planted-3'],
    env: { SECRET: 'planted"4' },
    allowedTools: ["Bash(curl -H 'Authorization: Bearer planted-5')"],
  };
  pc.write('~/.claude.json', JSON.stringify({ mcpServers: { a: { command: 'node' } }, projects: { other } }));
  pc.write(
    '~/.codex/config.toml',
    `[model_providers.x]\nbearer_token = "planted-6"\n[mcp_servers.a]\ncommand = 'node'\n# env = { API_KEY = 'planted-7' }\nstartup_timeout_sec = 5\n`,
  );
  for (const host of ['claude-code', 'codex'] as const) {
    const { changes, notes } = planned(pc, host, 'a');
    const shown = JSON.stringify(previewOf(pc.host(host), changes, notes));
    expect(shown).toMatch(/DB_PASSWORD=••••••|API_KEY = '••••••'/);
    expect(shown).not.toContain('planted');
  }
});

test('a whole command line is not wrapped, though a path with spaces is', ({ pc }) => {
  const mcpServers = { line: { command: 'npx -y notes' }, path: { command: '/opt/My Tools/notes' } };
  pc.write('~/.cursor/mcp.json', { mcpServers });
  expect(() => planned(pc, 'cursor', 'line')).toThrow(/whole command line/);
  expect(planned(pc, 'cursor', 'path').changes).toHaveLength(1);
});

test('an unwrap says so when a private copy takes edits with it', ({ pc }) => {
  pc.write('~/.claude/settings.json', { enableAllProjectMcpServers: true });
  pc.write('.mcp.json', { mcpServers: { notes: { command: 'node', env: { LEVEL: 'info' } } } });
  wrap(pc, 'claude-code', 'notes');
  const notes = () => planUnwrap(pc.host('claude-code'), pc.server('claude-code', 'notes')).notes.join();
  expect(notes()).not.toContain('edited');
  pc.write('~/.claude.json', pc.read('~/.claude.json').replace('info', 'debug'));
  expect(notes()).toContain('edited');
});
