import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { describe, expect } from 'vitest';
import { discover, readHost } from '@/lib/hosts/discover';
import { applyChanges } from '@/lib/hosts/files/change';
import {
  CHOICES,
  HOST_IDS,
  type HostId,
  hostOfGate,
  RULE_GATES,
  type RuleGate,
  type ToolChoice,
} from '@/lib/hosts/model';
import { exportEntry } from '@/lib/hosts/writing/export';
import { planRules } from '@/lib/hosts/writing/plan-rules';
import { type TestMachine, test } from './support';

const plan = (pc: TestMachine, gate: RuleGate, choices: ToolChoice[]) =>
  planRules(pc.host(hostOfGate(gate)), gate, choices);

describe('written rules', () => {
  const SERVERS = [
    'orders',
    'orders-eu',
    'Orders',
    'stock.eu',
    'stock_eu',
    'reports',
    'reports__v2',
    'a_',
    'My Notes',
    '專案',
  ];
  const tool = fc.string({
    unit: fc.constantFrom('get', 'Get', '_', '__', '.', '-', 'v2', '*', '(', ' '),
    minLength: 1,
    maxLength: 3,
  });
  const choices = fc.uniqueArray(
    fc.record({ server: fc.constantFrom(...SERVERS), tool, choice: fc.constantFrom(...CHOICES) }),
    {
      selector: (one) => `${one.server}/${one.tool}`,
      minLength: 1,
      maxLength: 8,
    },
  );
  const STRICTNESS = { allow: 0, ask: 1, deny: 2, hidden: 2 } as Record<string, number>;

  test.for(RULE_GATES)(
    'evaluate to the verdicts chosen in %s, or a note says why not',
    async (gate, { pc }) => {
      const servers = Object.fromEntries(SERVERS.map((name) => [name, { command: 'node' }]));
      let exact = 0;
      await fc.assert(
        fc.property(choices, choices, (earlier, chosen) => {
          for (const folder of ['.claude', '.cursor'])
            rmSync(pc.pathOf(folder), { recursive: true, force: true });
          pc.write('~/.claude.json', { mcpServers: servers });
          pc.write('~/.cursor/mcp.json', { mcpServers: servers });
          pc.write('~/.codex/config.toml', toToml({ mcp_servers: servers }));
          // Earlier choices for the same tools must give way.
          applyChanges(
            plan(
              pc,
              gate,
              chosen.map((one, index) => ({ ...one, choice: earlier[index]?.choice ?? 'ask' })),
            ).changes,
          );
          const { changes, notes } = plan(pc, gate, chosen);
          applyChanges(changes);
          for (const { server, tool, choice } of chosen) {
            const { verdict } = pc.explain(gate, server, { name: tool, annotations: { readOnlyHint: true } });
            if (STRICTNESS[verdict] === STRICTNESS[choice]) exact++;
            else expect(notes.join('\n')).toContain(`${server}/${tool}`);
            if (choice !== 'allow') expect(verdict).not.toBe('allow');
          }
          expect(plan(pc, gate, chosen).changes).toEqual([]);
        }),
        { numRuns: 60 },
      );
      expect(exact).toBeGreaterThan(100);
    },
  );

  test("are in each host's own syntax", ({ pc }) => {
    pc.placeSamples();
    const chosen: ToolChoice[] = [
      { server: 'orders', tool: 'add_note', choice: 'allow' },
      { server: 'orders', tool: 'lookup_order', choice: 'deny' },
    ];
    const json = (gate: RuleGate) => JSON.parse(plan(pc, gate, chosen).snippets[0].text);
    expect(json('claude-code')).toEqual({
      permissions: { allow: ['mcp__orders__add_note'], deny: ['mcp__orders__lookup_order'] },
    });
    expect(json('cursor')).toEqual({ mcpAllowlist: ['orders:add_note'] });
    expect(json('cursor-cli')).toEqual({
      permissions: { allow: ['Mcp(orders:add_note)'], deny: ['Mcp(orders:lookup_order)'] },
    });
    expect(plan(pc, 'cursor', chosen).notes.join()).toMatch(
      /no deny list.*would still be "allow", because of orders:lookup_\*/,
    );

    applyChanges(plan(pc, 'codex', chosen).changes);
    expect(pc.read('.codex/config.toml')).toContain('enabled_tools = ["lookup_order", "add_note"]');
    expect(
      ['add_note', 'lookup_order', 'refund_order'].map((name) => pc.explain('codex', 'orders', name).verdict),
    ).toEqual(['allow', 'hidden', 'hidden']);
  });

  test('never add a Codex entry that has no transport', ({ pc }) => {
    const { changes, snippets } = plan(pc, 'codex', [{ server: 'absent', tool: 'x', choice: 'deny' }]);
    expect(changes).toEqual([]);
    expect(snippets[0].text).toContain('[mcp_servers.absent]');
  });
});

describe('an exported entry', () => {
  test('holds no secret, and its host reads it without an error', ({ pc }) => {
    pc.placeSamples();
    pc.machine.env.STOCK_TOKEN = 'from-the-environment';
    const servers = discover(pc.machine).flatMap(({ definitions }) =>
      definitions.filter(({ state }) => state === 'active'),
    );
    for (const { name, launch } of servers)
      for (const host of HOST_IDS) {
        const { file, text } = exportEntry(host, pc.machine, name, launch!);
        expect(text).not.toMatch(/example-(token|secret)|from-the-environment|•/);
        const read = readHost(host, pc.machine, {}, new Map([[file, text]])).definitions.filter(
          (one) => one.file.path === file,
        );
        expect(
          read.map(({ state }) => state),
          text,
        ).toEqual([expect.not.stringMatching('invalid')]);
      }
  });

  test.for(HOST_IDS.filter((host) => host !== 'claude-desktop'))(
    'reaches the same server from %s once its variables are set',
    (host: HostId, { pc }) => {
      const mcpServers = {
        local: { command: 'node', args: ['a b', '"'], env: { API_KEY: 'secret-one', LEVEL: 'warn' } },
        remote: {
          url: 'https://r.example.com/mcp',
          headers: { Authorization: 'Bearer secret-two', 'X-Api-Key': 'secret-three', 'X-Zone': 'eu' },
        },
      };
      pc.write('~/.cursor/mcp.json', { mcpServers });
      Object.assign(pc.machine.env, {
        API_KEY: 'secret-one',
        REMOTE_TOKEN: 'secret-two',
        REMOTE_X_API_KEY: 'secret-three',
      });
      for (const [name, entry] of Object.entries(mcpServers)) {
        const { file, text, notes } = exportEntry(host, pc.machine, name, pc.server('cursor', name).launch!);
        expect(text).not.toContain('secret-');
        expect(notes).toEqual([]);
        const [read] = readHost(host, pc.machine, {}, new Map([[file, text]])).definitions;
        expect(pc.config(read)).toMatchObject(entry);
      }
    },
  );

  test('says what its host cannot express', ({ pc }) => {
    pc.placeSamples();
    const exported = (from: HostId, name: string, to: HostId) =>
      exportEntry(to, pc.machine, name, pc.server(from, name).launch!);
    expect(exported('claude-desktop', 'My Notes', 'claude-code').text).toContain('"My-Notes"');
    expect(exported('cursor', 'docs', 'claude-desktop').text).not.toContain('"url"');
    expect(exported('gemini-cli', 'orders', 'claude-code').notes.join()).toContain('no "cwd"');
    expect(exported('claude-code', 'weather', 'codex').notes.join()).toContain('only Streamable HTTP');
    expect(exported('cursor', 'Orders', 'claude-code').text).toContain(
      '${CLAUDE_PROJECT_DIR:-.}/servers/orders.js',
    );
  });
});
