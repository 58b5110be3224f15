import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { checkHosts } from '@/lib/hosts/check';
import { discover } from '@/lib/hosts/discover';
import { test } from './support';

const command = { command: 'node' };

describe('Claude Code', () => {
  test('gives every definition of the samples its state', ({ pc }) => {
    pc.placeSamples();
    expect(pc.states('claude-code')).toEqual([
      'local orders active',
      'project orders shadowed',
      'project stock.eu active',
      'project packages active',
      'project billing rejected',
      'project alerts pending',
      'project pasted-from-cursor invalid',
      'project workspace invalid',
      'user orders shadowed',
      'user wiki active',
      'user weather off',
      'plugin plugin:shop:db active',
      'plugin plugin:shop:wiki-copy shadowed',
      'subagent warehouse active',
      'subagent carriers active',
    ]);
  });

  test('starts a server as Claude Code would', ({ pc }) => {
    pc.placeSamples();
    Object.assign(pc.machine.env, { NPM_TOKEN: 'npm-secret', STOCK_URL: '' });
    const config = (name: string) => pc.config(pc.server('claude-code', name));
    expect(config('orders')).toEqual({
      transport: 'http',
      url: 'http://127.0.0.1:4310/mcp',
      headers: { Authorization: 'Bearer example-token\n' },
      expand: false,
    });
    expect(config('packages')).toMatchObject({ headers: { Authorization: 'Bearer ' } });
    expect(config('stock.eu')).toMatchObject({
      url: '/mcp',
      headers: { Authorization: 'Bearer ${STOCK_TOKEN}' },
      timeoutMs: 120_000,
    });
    expect(config('alerts').timeoutMs).toBeUndefined();
    expect(config('wiki')).toMatchObject({
      oauth: { clientId: 'example-client', scope: 'pages:read pages:write', callbackPort: 8123 },
    });
    expect(config('plugin:shop:db')).toMatchObject({
      command: pc.pathOf('~/.claude/plugins/cache/example-market/shop/1.0.0/bin/db-mcp'),
      cwd: pc.project,
      env: { CLAUDE_PROJECT_DIR: pc.project },
    });
  });

  test('applies the managed sample', ({ pc }) => {
    pc.placeSamples();
    pc.place('claude-code/managed-settings.json', '/etc/claude-code/managed-settings.json');
    pc.write('~/.claude/settings.json', { allowedMcpServers: [{ serverUrl: '*' }] });
    const named = (state: string) =>
      pc
        .host('claude-code')
        .definitions.filter((one) => one.state === state)
        .map(({ name }) => name);
    expect(named('blocked')).toEqual(['orders', 'alerts', 'weather', 'plugin:shop:db', 'warehouse']);
    expect(named('active')).toEqual(['handbook', 'stock.eu', 'packages', 'wiki', 'carriers']);
  });

  test('loads only managed servers beside an exclusive file', ({ pc }) => {
    pc.write('/etc/claude-code/managed-mcp.json', { mcpServers: { corp: command } });
    pc.write('~/.claude.json', { mcpServers: { mine: command } });
    expect(pc.states('claude-code')).toEqual(['managed corp active', 'user mine blocked']);
  });

  test("leaves the name to the user's server until the project's is approved", ({ pc }) => {
    pc.write('.mcp.json', { mcpServers: { a: command } });
    pc.write('~/.claude.json', { mcpServers: { a: command } });
    expect(pc.states('claude-code')).toEqual(['project a pending', 'user a active']);
    expect(pc.states('claude-code', { headless: true })).toEqual(['project a active', 'user a shadowed']);
  });

  test("shows an ancestor's file, and says that the winner is uncertain", ({ pc }) => {
    pc.write('.mcp.json', { mcpServers: { a: command } });
    pc.write('../.mcp.json', { mcpServers: { a: command, b: command } });
    pc.write('~/.claude/settings.json', { enableAllProjectMcpServers: true });
    expect(pc.states('claude-code')).toEqual(['project a active', 'project a shadowed', 'project b active']);
    expect(pc.findings('claude-code')).toEqual(['uncertain-winner .mcp.json:3']);
    expect(new Set(pc.host('claude-code').definitions.map(({ id }) => id)).size).toBe(3);
  });

  test("reads a plugin's manifest, and holds back a disabled plugin and an untrusted subagent", ({ pc }) => {
    pc.write('~/p/.claude-plugin/plugin.json', { mcpServers: ['./more.json', { inline: command }] });
    pc.write('~/p/more.json', { mcpServers: { listed: { command: 'python' } } });
    pc.write('~/.claude/plugins/installed_plugins.json', {
      plugins: { 'p@m': { installPath: pc.pathOf('~/p') } },
    });
    pc.place('claude-code/subagent.md', '.claude/agents/team/stock.md');
    pc.write('.claude/agents/loose.md', '---\ndescription: not: valid: yaml\n---\n');
    expect(pc.states('claude-code')).toEqual([
      'plugin plugin:p:listed off',
      'plugin plugin:p:inline off',
      'subagent warehouse pending',
      'subagent carriers pending',
    ]);
    expect(pc.findings('claude-code')).toEqual(['literal-secret stock.md:11', 'unknown-server stock.md:5']);
  });

  test.for(['\n', '\r\n', '\r'])("reads a subagent's servers from lines that end in %j", (ending, { pc }) => {
    const lines = ['---', 'name: stock', 'mcpServers:', '  - depot:', '      command: node', '---', 'Count.'];
    pc.write('~/.claude/agents/stock.md', lines.join(ending));
    expect(pc.states('claude-code')).toEqual(['subagent depot active']);
  });
});

describe('Codex', () => {
  test('merges its layers, and expands nothing', ({ pc }) => {
    pc.placeSamples();
    Object.assign(pc.machine.env, {
      TEMP: '/tmp',
      ORDERS_DB: 'db',
      STOCK_TOKEN: 'stock-secret',
      STOCK_TEAM: ' ',
    });
    expect(pc.states('codex')).toEqual([
      'project orders active',
      'project weather off',
      'user orders shadowed',
      'user stock-eu active',
      'user weather shadowed',
    ]);
    const orders = pc.config(pc.server('codex', 'orders'));
    expect(orders).toMatchObject({
      command: String.raw`C:\Program Files\nodejs\node.exe`,
      args: [expect.any(String), '--channel', '#orders'],
    });
    expect(orders).toHaveProperty('env', {
      ORDERS_DB: 'db',
      ORDERS_TOKEN: 'example-token',
      CACHE_DIR: '${TEMP}/orders',
      LOG_LEVEL: 'debug',
    });
    expect(pc.config(pc.server('codex', 'stock-eu'))).toHaveProperty('headers', {
      'X-Region': 'eu',
      Authorization: 'Bearer stock-secret',
    });
    delete pc.machine.env.STOCK_TOKEN;
    expect(() => pc.config(pc.server('codex', 'stock-eu'))).toThrow(/STOCK_TOKEN/);
  });

  test('validates after merging, and obeys trust and requirements', ({ pc }) => {
    const user = '[mcp_servers.a]\ncommand = "x"\n[mcp_servers.b]\ncommand = "y"\n';
    pc.write('~/.codex/config.toml', user);
    pc.write('.codex/config.toml', '[mcp_servers.c]\ncommand = "z"\n');
    pc.write('/etc/codex/requirements.toml', '[mcp_servers.a]\nidentity = { command = "x" }\n');
    expect(pc.states('codex')).toEqual(['user a active', 'user b blocked', 'project c pending']);
    pc.write('~/.codex/config.toml', `${user}[projects.'${pc.project}']\ntrust_level = "trusted"\n`);
    pc.write('.codex/config.toml', '[mcp_servers.a]\nurl = "https://a.example.com"\n');
    expect(pc.findings('codex')).toEqual(['invalid-entry config.toml:2']);
  });
});

describe('the other hosts', () => {
  test('read their samples', ({ pc }) => {
    pc.placeSamples();
    pc.write('.env', 'FROM_FILE=1\nORDERS_TOKEN=loses\n');
    Object.assign(pc.machine.env, {
      ORDERS_TOKEN: 'secret',
      DOCS_TOKEN: 'unused',
      SOME_API_KEY: 'withheld',
      COLOUR: 'red',
    });
    const config = (...[host, name]: Parameters<typeof pc.server>) => pc.config(pc.server(host, name));

    expect(pc.states('cursor')).toEqual([
      'project Orders active',
      'project docs active',
      'project Team Wiki active',
    ]);
    expect(config('cursor', 'Orders')).toMatchObject({
      args: [join(pc.project, 'servers', 'orders.js')],
      env: { FROM_FILE: '1', ORDERS_TOKEN: 'secret', CACHE: `${pc.home}/.cache/project` },
    });
    expect(config('cursor', 'docs')).toMatchObject({
      transport: 'http',
      headers: { Authorization: 'Bearer ${DOCS_TOKEN}' },
    });

    expect(pc.states('claude-desktop')).toEqual(['user My Notes active', 'user docs invalid']);

    expect(pc.states('vscode')).toEqual(['project orders active', 'project stock active']);
    expect(config('vscode', 'orders')).toHaveProperty('env', {
      FROM_FILE: '1',
      ORDERS_TOKEN: 'loses',
      PORT: '4310',
      REGION: 'eu',
    });
    expect(() => config('vscode', 'stock')).toThrow(/INPUT_STOCK_TOKEN/);
    pc.machine.env.INPUT_STOCK_TOKEN = 'typed';
    expect(config('vscode', 'stock')).toHaveProperty('headers', { Authorization: 'Bearer typed' });

    expect(pc.states('gemini-cli')).toEqual([
      'project orders active',
      'project stock active',
      'project docs active',
      'project weather off',
    ]);
    expect(['stock', 'docs'].map((name) => config('gemini-cli', name).transport)).toEqual(['http', 'http']);
    expect(config('gemini-cli', 'orders')).toMatchObject({
      cwd: pc.pathOf('servers'),
      env: { ORDERS_TOKEN: 'secret', REGION: 'eu' },
    });
  });

  test('VS Code compares names without case', ({ pc }) => {
    pc.write('.vscode/mcp.json', { servers: { Docs: command } });
    pc.write('~/.config/Code/User/settings.json', { mcp: { servers: { docs: command } } });
    expect(pc.states('vscode')).toEqual(['project Docs active', 'user docs shadowed']);
  });
});

describe('paths', () => {
  const servers = { mcpServers: { a: command } };
  const hostsFound = (machine: Parameters<typeof discover>[0]) =>
    discover(machine).flatMap(({ definitions }) => definitions.map(({ id }) => id));

  test('on macOS', ({ pc }) => {
    pc.write('/Library/Application Support/ClaudeCode/managed-mcp.json', servers);
    pc.write('~/Library/Application Support/Claude/claude_desktop_config.json', servers);
    pc.write('~/Library/Application Support/Code/User/mcp.json', { servers: servers.mcpServers });
    pc.write('/Library/Application Support/GeminiCli/settings.json', servers);
    expect(hostsFound({ ...pc.machine, platform: 'darwin' })).toEqual([
      'claude-code:managed:a',
      'claude-desktop:user:a',
      'vscode:user:a',
      'gemini-cli:managed:a',
    ]);
  });

  test('on Windows, where a packaged Claude Desktop has its own file and paths have no case', ({ pc }) => {
    pc.write('~/.claude.json', { projects: { [pc.project.toUpperCase().replaceAll('/', '\\')]: servers } });
    pc.write('/Program Files/ClaudeCode/managed-settings.json', {
      managedMcpServers: { m: { type: 'http', url: 'https://m.example.com' } },
    });
    pc.write('~/AppData/Roaming/Claude/claude_desktop_config.json', { mcpServers: { unread: command } });
    pc.write(
      '~/AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json',
      servers,
    );
    pc.write('/ProgramData/gemini-cli/settings.json', servers);
    expect(hostsFound({ ...pc.machine, platform: 'win32' })).toEqual([
      'claude-code:managed:m',
      'claude-code:local:a',
      'claude-desktop:user:a',
      'gemini-cli:managed:a',
    ]);
  });

  test('moved by the hosts’ own variables', ({ pc }) => {
    pc.write('~/c/.claude.json', servers);
    pc.write('~/x/config.toml', 'mcp_servers.a.command = "node"');
    Object.assign(pc.machine.env, { CLAUDE_CONFIG_DIR: pc.pathOf('~/c'), CODEX_HOME: pc.pathOf('~/x') });
    expect(hostsFound(pc.machine)).toEqual(['claude-code:user:a', 'codex:user:a']);
  });

  test('in the home folder, where project and user files are the same', ({ pc }) => {
    pc.write('~/.cursor/mcp.json', servers);
    pc.write('~/.gemini/settings.json', servers);
    pc.write('~/.codex/config.toml', 'mcp_servers.a.command = "node"');
    expect(hostsFound({ ...pc.machine, project: pc.home })).toEqual([
      'codex:user:a',
      'cursor:user:a',
      'gemini-cli:user:a',
    ]);
  });
});

describe('checks', () => {
  test('find each fault of the samples, with its line', ({ pc }) => {
    pc.placeSamples();
    expect(pc.findings('claude-code').sort()).toEqual(
      [
        'blanked-variable .mcp.json:18',
        'deprecated-transport .claude.json:25',
        'discarded-rule settings.json:14',
        'discarded-rule settings.json:6',
        'ignored-key .mcp.json:21',
        'invalid-entry .mcp.json:23',
        'literal-secret .mcp.json:18',
        'literal-secret stock-checker.md:11',
        'loads-unasked .mcp.json:21',
        'missing-variable .mcp.json:11',
        'missing-variable .mcp.json:6',
        'never-read settings.json:32',
        'stray-whitespace .claude.json:40',
        'url-without-type .mcp.json:22',
      ].sort(),
    );
    expect(pc.findings('cursor')).toEqual([
      'literal-secret mcp.json:24',
      'missing-variable mcp.json:9',
      'unexpanded-variable mcp.json:17',
      'discarded-rule permissions.json:6',
      'discarded-rule permissions.json:7',
    ]);
    expect(pc.findings('claude-desktop')).toEqual(['unsupported-transport claude_desktop_config.json:15']);
    expect(pc.findings('vscode')).toEqual([]);
    expect(JSON.stringify(checkHosts(discover(pc.machine)))).not.toMatch(/example-(token|secret)/);
  });

  test('find rules that match no server, or no listed tool', ({ pc }) => {
    pc.write('~/.claude.json', { mcpServers: { orders: command } });
    const deny = [
      'mcp__order__refund',
      'mcp__orders__refnud',
      'mcp__orders__refund',
      'mcp__*__drop_*',
      'mcp__claude_ai_Mail',
      'Bash(rm *)',
    ];
    pc.write('~/.claude/settings.json', { permissions: { deny } });
    expect(pc.findings('claude-code')).toEqual(['unmatched-rule settings.json:4']);
    expect(checkHosts([pc.host('claude-code')], () => ['refund']).map(({ line }) => line)).toEqual([4, 5]);
  });

  test('find secrets wherever they stand, but not references, blanks or ignored files', ({ pc }) => {
    const entry = {
      command: 'node',
      args: [
        '--api-key',
        'hunter2hunter2',
        'postgres://me:s3cret-pass@db/x',
        `ghp_${'a'.repeat(36)}`,
        '--token',
        '${env:T}',
      ],
      env: { USE_AUTH: 'true', API_KEY: '<your key>', TOKEN_FILE: '/run/token', MAX_TOKENS: '4096' },
    };
    pc.machine.env.T = 'set';
    pc.write('.cursor/mcp.json', { mcpServers: { a: entry } });
    pc.write('~/.cursor/mcp.json', { mcpServers: { b: entry } });
    expect(pc.findings('cursor')).toEqual([7, 8, 9].map((line) => `literal-secret mcp.json:${line}`));
    pc.write('.gitignore', '.cursor/\n');
    expect(pc.findings('cursor')).toEqual([]);
  });

  test('find files and keys that are never read', ({ pc }) => {
    pc.write('.mcp.json', { servers: { a: command } });
    pc.write('.claude/.mcp.json', { mcpServers: { a: command } });
    expect(pc.findings('claude-code')).toEqual(['never-read .mcp.json:2', 'never-read .mcp.json:2']);
  });
});

describe('bad input', () => {
  test('a BOM, CRLF, a comment and trailing commas are read, and reported where the host refuses them', ({
    pc,
  }) => {
    pc.place('claude-code/project-mcp-broken-windows.json', '.mcp.json');
    const files = pc.server('claude-code', 'files');
    expect(pc.config(files)).toMatchObject({
      args: ['/c', String.raw`C:\Program Files\Example Files\serve.cmd`, 'D:\\專案\\shop\\'],
      env: { DOCS_URL: 'https://docs.example.com/a//b' },
    });
    expect(files.state).toBe('invalid');
    expect(pc.findings('claude-code')).toEqual([
      'refused-syntax .mcp.json:2',
      'refused-syntax .mcp.json:6',
      'byte-order-mark .mcp.json:1',
    ]);
  });

  test('a broken file or entry hides no other', ({ pc }) => {
    pc.write('.mcp.json', '{\n"mcpServers": {\n"a": {"command": "x"}\n"b": {"command": "y"}}}');
    pc.write('~/.claude.json', {
      mcpServers: { bad: 3, worse: { command: 'x', args: [1] }, ['__proto__']: command, good: command },
    });
    pc.write('~/.codex/config.toml', 'a = 1\nTOKEN = "unclosed-secret\n');
    pc.write('~/.cursor/mcp.json', '['.repeat(100_000));
    mkdirSync(pc.pathOf('.cursor/mcp.json'), { recursive: true });
    writeFileSync(pc.write('.gemini/settings.json', ''), Buffer.from([0xff, 0xfe, 0x7b, 0]));
    expect(pc.states('claude-code')).toEqual([
      'project a invalid',
      'project b invalid',
      'user bad invalid',
      'user worse invalid',
      'user __proto__ active',
      'user good active',
    ]);
    expect(pc.findings('claude-code')).toEqual([
      'invalid-entry .claude.json:3',
      'invalid-entry .claude.json:6',
      'unreadable-file .mcp.json:4',
      'awkward-name .claude.json:10',
    ]);
    expect(pc.findings('codex')).toEqual(['unreadable-file config.toml:2']);
    expect(pc.findings('cursor')).toEqual(['unreadable-file mcp.json:1', 'unreadable-file mcp.json:1']);
    expect(pc.findings('gemini-cli')).toEqual(['unreadable-file settings.json:1']);
    expect(JSON.stringify(checkHosts(discover(pc.machine)))).not.toContain('unclosed-secret');
  });

  test('discovery and checks run no command and no helper', ({ pc }) => {
    const marker = pc.pathOf('ran');
    const mcpServers = {
      a: { command: 'touch', args: [marker] },
      b: { type: 'http', url: 'http://127.0.0.1:1', headersHelper: `touch ${marker}` },
    };
    pc.write('~/.claude.json', { mcpServers });
    checkHosts(discover(pc.machine));
    expect(pc.states('claude-code')).toHaveLength(2);
    expect(existsSync(marker)).toBe(false);
  });
});
