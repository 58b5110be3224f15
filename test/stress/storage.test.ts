import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';
import { stdio, testServer } from '../support/servers';
import { storedTrace } from '../support/stored';

const canMount = process.getuid?.() === 0 && spawnSync('unshare', ['-m', 'true']).status === 0;
const echo = ['call', 'echo', '--args', '{"message":"hi"}', '--', ...testServer('load')];

function sandboxOnSmallDisk() {
  const sandbox = testSandbox();
  mkdirSync(sandbox.data);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', sandbox.data]);
  onTestFinished(() => void execFileSync('umount', ['-l', sandbox.data]));
  return sandbox;
}

test.runIf(canMount)(
  'on a full disk the dashboard says so, and stores what waited once there is room',
  async () => {
    const sandbox = sandboxOnSmallDisk();
    const { api, post, connect } = await forThisTest(startDashboard(sandbox));
    const { traceId } = (await connect('load', stdio(testServer('load')))).connection;
    await api('calls.startTool', { serverId: 'load', name: 'echo', args: { message: 'before' } });
    const filler = join(sandbox.data, 'filler');
    expect(() => writeFileSync(filler, Buffer.alloc(5e6))).toThrow(/ENOSPC/);

    await post('calls.startTool', { serverId: 'load', name: 'big', args: { kb: 200 } });
    await expect
      .poll(async () => (await api('calls.activity')).storageProblem?.hint)
      .toContain('Free some disk space');
    rmSync(filler);
    await expect
      .poll(() => storedTrace(sandbox, traceId).calls.slice(-2))
      .toMatchObject([
        { name: 'echo', status: 'ok' },
        { name: 'big', status: 'ok' },
      ]);
    await expect.poll(async () => (await api('calls.activity')).storageProblem).toBeUndefined();
  },
);

test.runIf(canMount)('a read-only data folder is named, and left as it was', async () => {
  const sandbox = sandboxOnSmallDisk();
  await runCli(sandbox, echo);
  const before = storedTrace(sandbox);
  execFileSync('mount', ['-o', 'remount,ro', sandbox.data]);
  expect(await runCli(sandbox, echo)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Cannot use Loupe's database[^]*MCP_LOUPE_HOME/),
  });
  execFileSync('mount', ['-o', 'remount,rw', sandbox.data]);
  expect(storedTrace(sandbox)).toEqual(before);
});
