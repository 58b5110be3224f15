import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { GROUPS } from '@/lib/api';
import { runCli } from '../support/cli';
import { type Dashboard, startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';
import { stdio } from '../support/servers';

async function statusOf({ origin }: Dashboard, path: string, headers: Record<string, string>, body = '{}') {
  const [response] = await once(request(origin, { method: 'POST', path, headers }).end(body), 'response');
  response.resume();
  return response.statusCode;
}

function refusals({ token }: Dashboard): Array<[Record<string, string>, number]> {
  const Authorization = `Bearer ${token}`;
  return [
    [{}, 401],
    [{ Authorization: `Bearer ${token.slice(1)}x` }, 401],
    [{ Authorization, Origin: 'https://elsewhere.invalid' }, 403],
    [{ Authorization, Origin: 'http://127.0.0.1:1' }, 403],
    [{ Authorization, Origin: 'null' }, 403],
    [{ Authorization, Host: 'elsewhere.invalid' }, 403],
  ];
}

test('every route refuses a missing token, a foreign Origin and a foreign Host', async () => {
  const dashboard = await forThisTest(startDashboard(testSandbox()));
  const groups = await Promise.all(
    Object.entries(GROUPS).map(async ([group, load]) =>
      Object.keys((await load()).procedures).map((name) => `/api/${group}.${name}`),
    ),
  );
  expect(groups.flat()).toContain('/api/servers.connect');
  for (const path of groups.flat()) {
    for (const [headers, status] of refusals(dashboard))
      expect([path, await statusOf(dashboard, path, headers)]).toEqual([path, status]);
    // With the token it is reached, and only its input is refused.
    expect([
      path,
      await statusOf(dashboard, path, { Authorization: `Bearer ${dashboard.token}` }, '7'),
    ]).toEqual([path, 400]);
  }
});

test('a refused request starts nothing', async () => {
  const sandbox = testSandbox();
  const dashboard = await forThisTest(startDashboard(sandbox));
  const marker = join(sandbox.project, 'marker');
  await dashboard.api('servers.save', {
    name: 'touch',
    config: stdio([process.execPath, '-e', 'fs.writeFileSync("marker", "")']),
  });
  for (const [headers] of refusals(dashboard))
    for (const path of ['/api/servers.connect', '/x/../api/servers.connect'])
      await statusOf(dashboard, path, headers, '{"id":"touch"}');
  expect((await dashboard.api('servers.get', { id: 'touch' })).connection).toBeUndefined();
  expect(existsSync(marker)).toBe(false);
  await dashboard.api('servers.connect', { id: 'touch' });
  await expect.poll(() => existsSync(marker)).toBe(true);
});

test('the push socket is behind the same guard', async () => {
  const dashboard = await forThisTest(startDashboard(testSandbox()));
  const open = (headers: Record<string, string>) =>
    once(new WebSocket(`${dashboard.origin}/api/changes`, 'loupe', { headers }), 'open');
  for (const [headers, status] of refusals(dashboard))
    await expect(open(headers)).rejects.toThrow(String(status));
  await expect(open({ Authorization: `Bearer ${dashboard.token}` })).resolves.toEqual([]);
});

test.runIf(process.platform === 'linux')('it listens on loopback only', async () => {
  const { origin } = await forThisTest(startDashboard(testSandbox()));
  const port = Number(new URL(origin).port).toString(16).toUpperCase().padStart(4, '0');
  const tables = ['tcp', 'tcp6']
    .map((name) => `/proc/net/${name}`)
    .filter(existsSync)
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  expect(tables.match(new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, 'g'))).toEqual(['0100007F']);
});

test('a busy port and an unknown server are named', async () => {
  const sandbox = testSandbox();
  const { port } = new URL((await forThisTest(startDashboard(sandbox))).origin);
  expect(await runCli(sandbox, ['--no-open', '--port', port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`port ${port}: it is already in use`),
  });
  expect(await runCli(sandbox, ['--no-open', '--port', '0', 'lsit'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no server named "lsit"'),
  });
});
