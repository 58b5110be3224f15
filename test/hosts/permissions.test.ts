import { stringify as toToml } from 'smol-toml';
import { describe, expect } from 'vitest';
import { matchesUrl } from '@/lib/hosts/claude-code/policy';
import cases from '../fixtures/hosts/permission-cases.json';
import { type TestMachine, test } from './support';

type Case = (typeof cases)[number];

const LAYER_FILES: Record<string, Record<string, string>> = {
  'claude-code': {
    managed: '/etc/claude-code/managed-settings.json',
    local: '.claude/settings.local.json',
    project: '.claude/settings.json',
    user: '~/.claude/settings.json',
  },
  codex: { user: '~/.codex/config.toml', project: '.codex/config.toml' },
  cursor: { user: '~/.cursor/permissions.json', project: '.cursor/permissions.json' },
  'cursor-cli': { user: '~/.cursor/cli-config.json', project: '.cursor/cli.json' },
  'gemini-cli': { user: '~/.gemini/settings.json' },
};

/** Writes a case out as real files, with the server defined in its scope. */
function layOut(pc: TestMachine, { host, settings, server }: Case) {
  const { session = {}, ...layers } = structuredClone(settings) as Record<string, Record<string, never>>;
  const { trusted = true, serverScope = 'user' } = session;
  const mcpServers = { [server]: { command: 'node' } };
  if (host === 'claude-code') {
    const projects = { [pc.project]: { hasTrustDialogAccepted: trusted } };
    pc.write('~/.claude.json', { projects, ...(serverScope === 'user' && { mcpServers }) });
    if (serverScope === 'project') pc.write('.mcp.json', { mcpServers });
    if (serverScope === 'plugin') {
      pc.write('~/shop/.mcp.json', { db: { command: 'node' } });
      pc.write('~/.claude/plugins/installed_plugins.json', {
        plugins: { 'shop@m': [{ installPath: pc.pathOf('~/shop') }] },
      });
      Object.assign(layers.user, { enabledPlugins: { 'shop@m': true } });
    }
  }
  if (host.startsWith('cursor')) pc.write('.cursor/mcp.json', { mcpServers });
  if (host === 'gemini-cli') Object.assign(layers.user.mcpServers[server], { command: 'node' });
  if (host === 'codex') {
    Object.assign(layers.user.mcp_servers[server], { command: 'node' });
    Object.assign(layers.user, {
      projects: { [pc.project]: { trust_level: trusted ? 'trusted' : 'untrusted' } },
    });
  }
  for (const [layer, content] of Object.entries(layers))
    pc.write(LAYER_FILES[host][layer], host === 'codex' ? toToml(content) : content);
  return session;
}

describe('the permission cases', () => {
  for (const one of cases)
    test(`${one.host}: ${one.why}`, ({ pc }) => {
      const session = layOut(pc, one);
      const judged = pc.explain(one.host as never, one.server, one.tool, session);
      expect(judged.verdict).toBe(one.expect);
      expect(judged.caveats.join()).not.toContain('No file of');
    });
});

describe('an explanation', () => {
  test('names the rule, its file and line, and the name that the model sees', ({ pc }) => {
    pc.placeSamples();
    expect(pc.explain('claude-code', 'stock.eu', { name: 'get_level' })).toMatchObject({
      verdict: 'allow',
      modelName: 'mcp__stock_eu__get_level',
      rule: 'mcp__stock_eu__get_*',
      file: pc.pathOf('.claude/settings.json'),
      line: 5,
    });
    expect(pc.explain('claude-code', 'plugin:shop:db', 'query').modelName).toBe('mcp__plugin_shop_db__query');
    expect(pc.explain('codex', 'stock-eu', 'report.daily').modelName).toBe('mcp__stock_eu__report_daily');
    expect(pc.explain('claude-code', 'orders', 'add_note').caveats.join()).toContain(
      'add_note(visibility:public) has no effect',
    );
  });

  test("follows Codex's layers key by key", ({ pc }) => {
    const user = pc.place('codex/user-config.toml', '~/.codex/config.toml');
    const verdicts = () =>
      ['lookup_order', 'add_note', 'refund_order'].map((tool) => pc.explain('codex', 'orders', tool).verdict);
    expect(verdicts()).toEqual(['allow', 'ask', 'hidden']);
    const project = pc.place('codex/project-config.toml', '.codex/config.toml');
    expect(verdicts()).toEqual(['allow', 'hidden', 'hidden']);
    expect(pc.explain('codex', 'orders', 'lookup_order')).toMatchObject({ file: user, line: 37 });
    expect(pc.explain('codex', 'orders', 'add_note')).toMatchObject({ file: project, line: 3 });
  });

  test("keeps Cursor's editor and CLI apart, and reads Gemini's tool lists", ({ pc }) => {
    pc.placeSamples();
    expect(pc.explain('cursor', 'Orders', 'lookup_order')).toMatchObject({
      verdict: 'allow',
      rule: 'orders:lookup_*',
    });
    expect(pc.explain('cursor', 'Orders', 'add_note').verdict).toBe('ask');
    expect(pc.explain('cursor-cli', 'Orders', 'add_note').verdict).toBe('allow');
    expect(pc.explain('cursor-cli', 'Orders', 'refund_order').verdict).toBe('deny');
    const gemini = ['lookup_order', 'refund_order', 'add_note'].map(
      (tool) => pc.explain('gemini-cli', 'orders', tool).verdict,
    );
    expect(gemini).toEqual(['ask', 'hidden', 'hidden']);
  });

  test('tells of hooks, refused files and unlisted annotations', ({ pc }) => {
    pc.write('~/.claude/settings.json', { hooks: { PreToolUse: [{ matcher: 'mcp__.*' }] } });
    pc.write('.claude/settings.json', '{ "permissions": { "deny": ["mcp__orders"], } }');
    const { verdict, caveats } = pc.explain('claude-code', 'orders', 'refund');
    expect(verdict).toBe('ask');
    expect(caveats.join()).toMatch(/Hooks in .*settings\.json.*Claude Code refuses .*settings\.json/);
    expect(pc.explain('codex', 'orders', 'refund').caveats.join()).toContain('readOnlyHint');
    expect(pc.explain('cursor', 'orders', 'refund').caveats.join()).toContain('inside the app');
  });

  test('hides a tool that the host drops, and refuses a prompt that nobody can answer', ({ pc }) => {
    expect(pc.explain('claude-code', 'orders', 'x'.repeat(120)).verdict).toBe('hidden');
    expect(
      pc.explain('claude-code', 'orders', { name: 'x', _meta: { ui: { visibility: ['app'] } } }).verdict,
    ).toBe('hidden');
    expect(pc.explain('claude-code', 'orders', 'x', { headless: true }).verdict).toBe('deny');
    expect(pc.explain('codex', 'orders', 'x', { headless: true }).verdict).toBe('deny');
  });
});

test.for([
  ['https://*.example.com/*', 'https://A.Example.com/mcp', true],
  ['https://*.example.com/*', 'https://evil.test/.example.com/', false],
  ['https://*.example.com/*', 'https://a.example.com@evil.test/', false],
  ['https://*.example.com/*', 'wss://a.example.com/mcp', false],
  ['https://example.com', 'https://example.com:443/any?x=1', true],
  ['https://example.com', 'https://example.com:8443/', false],
  ['http://localhost:*/*', 'http://localhost:4310/mcp', true],
  ['*://example.com/mcp', 'http://example.com/MCP', false],
  ['*', 'wss://example.com:1/x', true],
] as const)('the policy pattern %s against %s is %s', ([pattern, url, expected]) => {
  expect(matchesUrl(pattern, url)).toBe(expected);
});
