import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { demoServer, npmServer } from '../support/servers';
import { fixturePath } from './machine';
import { type TestMachine, test } from './support';

const hosts = (pc: TestMachine, ...args: string[]) => runCli(pc, ['hosts', ...args]);
const entryOf = ([command, ...args]: string[], more = {}) => ({ command, args, ...more });

async function dashboardOf(pc: TestMachine, env = {}) {
  const dashboard = await startDashboard(pc, [], env);
  onTestFinished(async () => void (await dashboard.stop()));
  const approveAndList = async (id: string) => {
    const { approval } = await dashboard.api('servers.get', { id });
    const { connection } = await dashboard.api('servers.connect', { id, approving: approval.fingerprint });
    await dashboard.post('listings.items', { serverId: id, traceId: connection.traceId, kind: 'tools' });
    return approval.facts;
  };
  return { ...dashboard, approveAndList };
}

describe('on the samples', () => {
  test('list gives a row for each definition, and no secret', async ({ pc }) => {
    pc.placeSamples();
    const [listed, table] = await Promise.all([hosts(pc, 'list', '--json'), hosts(pc)]);
    expect(listed.json().servers).toContainEqual(
      expect.objectContaining({
        host: 'claude-code',
        name: 'orders',
        scope: 'user',
        file: pc.pathOf('~/.claude.json'),
        state: 'shadowed',
      }),
    );
    expect(table.stdout).toMatch(/claude-code +billing +project +rejected +\.mcp\.json:20/);
    expect(listed.stdout + table.stdout).not.toMatch(/example-(token|secret)/);
  });

  test('check fails on errors, passes a sound project, and leaves no store behind', async ({ pc }) => {
    pc.write('.mcp.json', { mcpServers: { a: { command: 'x' } } });
    expect((await hosts(pc, 'check')).code).toBe(0);
    expect((await hosts(pc, 'check', '--fail-on', 'warning')).code).toBe(1);
    pc.placeSamples();
    const { code, stdout } = await hosts(pc, 'check');
    expect(code).toBe(1);
    expect(stdout).toContain('.mcp.json:22: error: "pasted-from-cursor" has a "url" but no "type"');
    expect(existsSync(join(pc.data, 'loupe.db'))).toBe(false);
  });

  test('explain, rules and export answer without starting a server', async ({ pc }) => {
    pc.placeSamples();
    const explain = (tool: string) =>
      hosts(pc, 'explain', '--host', 'claude-code', '--server', 'orders', '--tool', tool, '--json');
    expect((await explain('refund_order')).json()).toMatchObject({
      verdict: 'hidden',
      rule: 'mcp__orders__refund_order',
      file: pc.pathOf('.claude/settings.json'),
    });
    expect((await explain('add_note')).json()).toMatchObject({ verdict: 'ask', rule: null, file: null });

    const write = ['rules', '--host', 'claude-code', '--deny', 'orders/add_note', '--write'];
    expect((await hosts(pc, ...write)).code).toBe(2);
    expect(existsSync(pc.pathOf('.claude/settings.local.json'))).toBe(false);
    await hosts(pc, ...write, '--yes');
    expect((await explain('add_note')).json().verdict).toBe('hidden');

    expect((await hosts(pc, 'export', 'orders', '--to', 'cursor')).stderr).toContain(
      'claude-code:orders, codex:orders',
    );
    expect((await hosts(pc, 'export', 'gemini-cli:stock', '--to', 'codex')).stdout).toContain(
      'bearer_token_env_var = "STOCK_TOKEN"',
    );
  });

  test('wrap shows its diff, and changes nothing without consent', async ({ pc }) => {
    pc.placeSamples();
    const original = pc.read('.cursor/mcp.json');
    const unconfirmed = await hosts(pc, 'wrap', 'Orders');
    expect(unconfirmed).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('-      "command": "node",'),
    });
    expect((await hosts(pc, 'wrap', 'Orders', '--dry-run')).code).toBe(0);
    expect(pc.read('.cursor/mcp.json')).toBe(original);
    expect(await hosts(pc, 'wrap', 'alerts', '--yes')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('pending'),
    });
  });

  test('import makes traces of a transcript, and refuses another file', async ({ pc }) => {
    const { transcripts } = (
      await hosts(pc, 'import', fixturePath('transcripts/codex-legacy.jsonl'), '--json')
    ).json();
    expect(transcripts[0].traces.map(({ server }: { server: string }) => server)).toEqual([
      'orders',
      'stock-eu',
    ]);
    expect((await hosts(pc, 'import', fixturePath('cursor/mcp.json'))).code).toBe(2);
  });
});

test('a saved server is exported without its credential', async ({ pc }) => {
  await runCli(pc, [
    'servers',
    'add',
    'mine',
    'https://mine.example.com/mcp',
    '--header',
    'Authorization: Bearer planted-secret',
  ]);
  const { stdout } = await hosts(pc, 'export', 'mine', '--to', 'cursor');
  expect(JSON.parse(stdout).mcpServers.mine.headers).toEqual({ Authorization: 'Bearer ${env:MINE_TOKEN}' });
});

describe('a discovered server', () => {
  test('is a TARGET after one approval, needs another when it changes, and leaves no secret in the data folder', async ({
    pc,
  }) => {
    const env = { MY_TOKEN: 'planted-in-the-shell' };
    const define = (level: string) =>
      pc.write('~/.cursor/mcp.json', {
        mcpServers: {
          all: entryOf(npmServer('everything'), {
            env: { API_KEY: 'planted-in-the-file', RENAMED: '${env:MY_TOKEN}', LEVEL: level },
          }),
        },
      });
    const call = () => runCli(pc, ['call', 'get-env', 'all'], { env });
    define('1');
    expect(await call()).toMatchObject({ code: 2, stderr: expect.stringContaining('not approved') });

    const dashboard = await dashboardOf(pc, env);
    const facts = JSON.stringify(await dashboard.approveAndList('cursor:user:all'));
    expect(facts).toMatch(/API_KEY.*MY_TOKEN/);
    expect(facts).not.toContain('planted');
    expect((await call()).stdout).toContain('"RENAMED": "planted-in-the-shell"');
    define('2');
    expect((await call()).code).toBe(2);

    await dashboard.stop();
    const stored = readdirSync(pc.data, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(
      stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join(),
    ).not.toContain('planted');
  });

  test("reruns the calls of a transcript's trace", async ({ pc }) => {
    pc.write('~/.claude.json', { mcpServers: { 'all.v1': entryOf(npmServer('everything')) } });
    const call = { type: 'tool_use', id: 'a', name: 'mcp__all_v1__echo', input: { message: 'again' } };
    const result = {
      type: 'tool_result',
      tool_use_id: 'a',
      content: [{ type: 'text', text: 'Echo: again' }],
    };
    const records = [
      { type: 'assistant', message: { content: [call] } },
      { type: 'user', message: { content: [result] } },
    ];
    await hosts(
      pc,
      'import',
      pc.write('t.jsonl', records.map((record) => JSON.stringify(record)).join('\n')),
    );
    expect(await runCli(pc, ['replay', 'last', '--yes'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('approved'),
    });

    await (await dashboardOf(pc)).approveAndList('claude-code:user:all.v1');
    expect(await runCli(pc, ['replay', 'last', '--yes'])).toMatchObject({ code: 0 });
  });

  test('that hosts start differently is ambiguous by its bare name', async ({ pc }) => {
    pc.placeSamples();
    expect(await runCli(pc, ['list', 'orders'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('claude-code:orders, codex:orders'),
    });
  });

  test('runs its headers helper only once it is approved', async ({ pc }) => {
    const seen: unknown[] = [];
    const server = createServer((request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(500).end();
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    pc.write(
      'helper.cjs',
      `require('fs').writeFileSync('ran', ''); console.log('{"Authorization": "Bearer from-helper"}')`,
    );
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
    const headersHelper = `"${process.execPath}" helper.cjs`;
    pc.write('.mcp.json', {
      mcpServers: { helped: { type: 'http', url, headers: { authorization: 'old' }, headersHelper } },
    });

    const dashboard = await dashboardOf(pc);
    await expect(dashboard.api('servers.connect', { id: 'claude-code:project:helped' })).rejects.toThrow(
      /approved/,
    );
    expect(existsSync(pc.pathOf('ran'))).toBe(false);
    expect(await dashboard.approveAndList('claude-code:project:helped')).toContainEqual([
      'Runs for headers',
      headersHelper,
    ]);
    expect(seen[0]).toBe('Bearer from-helper');
  });

  test("is totalled under each host's loading settings, less its hidden tools", async ({ pc }) => {
    pc.write('~/.claude.json', { mcpServers: { shop: entryOf(demoServer), unlisted: { command: 'x' } } });
    const dashboard = await dashboardOf(pc);
    await dashboard.approveAndList('claude-code:user:shop');
    await dashboard.stop();
    const total = async (settings: object) => {
      pc.write('~/.claude/settings.json', settings);
      return (await hosts(pc, 'cost', '--json')).json().hosts[0];
    };
    const deferred = await total({});
    const upfront = await total({ env: { ENABLE_TOOL_SEARCH: 'false' } });
    const trimmed = await total({ permissions: { deny: ['ToolSearch', 'mcp__shop__refund*'] } });
    expect(deferred.unlisted).toEqual([{ id: 'claude-code:user:unlisted', name: 'unlisted' }]);
    expect(upfront.tokens.onDemand).toBe(0);
    expect(trimmed.servers[0].hiddenCount).toBe(1);
    expect(deferred.tokens.total).toBeLessThan(trimmed.tokens.total);
    expect(trimmed.tokens.total).toBeLessThan(upfront.tokens.total);

    pc.write('~/.claude/settings.json', { permissions: { deny: ['mcp__shop__refnud'] } });
    expect((await hosts(pc, 'check')).stdout).toContain('matches no tool of "shop"');
  });
});
