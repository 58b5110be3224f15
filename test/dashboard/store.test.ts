import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';
import { stdio, testServer } from '../support/servers';

test.each([
  ['its first page', 0],
  ['all but its first page', 4096],
])('a database with %s damaged is named, with a way out, and left as it is', async (_part, from) => {
  const sandbox = testSandbox();
  await runCli(sandbox, ['list', '--', ...testServer('load')]);
  await runCli(sandbox, ['traces', 'list']);
  const path = join(sandbox.data, 'loupe.db');
  const damaged = readFileSync(path).fill(0x55, from, from === 0 ? 4096 : undefined);
  writeFileSync(path, damaged);
  for (const args of [
    ['traces', 'list'],
    ['list', 'demo'],
    ['--no-open', '--port', '0', 'demo'],
  ])
    expect(await runCli(sandbox, args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Cannot use Loupe's database[^]*Move loupe\.db away/),
    });
  expect(readFileSync(path).equals(damaged)).toBe(true);
});

test('two dashboards share the servers and the traces, and keep their own connections', async () => {
  const sandbox = testSandbox();
  const [first, second] = await Promise.all([
    forThisTest(startDashboard(sandbox)),
    forThisTest(startDashboard(sandbox)),
  ]);
  await first.connect('load', stdio(testServer('load')));
  expect((await second.api('servers.get', { id: 'load' })).connection).toBeUndefined();
  await second.api('servers.connect', { id: 'load' });
  const flood = { serverId: 'load', name: 'flood', args: { count: 5000 } };
  const [ofFirst, ofSecond] = await Promise.all([
    first.api('calls.startTool', flood),
    second.api('calls.startTool', flood),
  ]);
  await expect.poll(async () => (await second.api('calls.get', ofFirst.started)).call.status).toBe('ok');
  await first.stop('SIGKILL');
  await expect.poll(async () => (await second.api('calls.get', ofSecond.started)).call.status).toBe('ok');
});
