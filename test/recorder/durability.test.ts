import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { testSandbox } from '../support/per-test';
import { stop, waitForOutput } from '../support/processes';
import type { Sandbox } from '../support/sandbox';
import { testServer } from '../support/servers';
import {
  everyStoredByte,
  hostOf,
  openSandboxStore,
  recordedTraces,
  spoolsOf,
  startRecorder,
  storedTraces,
} from './support';

const load = ['--', ...testServer('load')];
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const spooled = (sandbox: Sandbox) =>
  spoolsOf(sandbox)
    .map((path) => readFileSync(path, 'utf8'))
    .join('');

function emptyStore(sandbox: Sandbox) {
  mkdirSync(sandbox.data, { recursive: true });
  return openSandboxStore(sandbox);
}

test('the write-ahead log starts over during a long recording, and nothing is lost to that', async () => {
  const sandbox = testSandbox();
  const store = emptyStore(sandbox);
  const host = hostOf(startRecorder(sandbox, load));
  for (const _ of upTo(40)) await host.call('echo', { message: 'x'.repeat(500_000) });
  await expect.poll(() => store.prepare('SELECT count(*) FROM events').pluck().get()).toBe(80);
  // The 40 MB that passed would all be in a log that never started over.
  expect(statSync(`${store.name}-wal`).size).toBeLessThan(20e6);
  expect(await host.hangUp()).toBe(0);
  expect(spoolsOf(sandbox)).toEqual([]);
});

test('eight recorders at once, on a store that does not exist yet, lose nothing', async () => {
  const sandbox = testSandbox();
  const session = async (number: number) => {
    const child = startRecorder(sandbox, ['--name', `server-${number}`, ...load]);
    const stderr = text(child.stderr);
    const host = hostOf(child);
    for (const call of upTo(100)) await host.call('echo', { message: `${number}-${call}` });
    await host.call('flood', { count: 2000 });
    expect([await host.hangUp(), await stderr]).toEqual([0, '']);
  };
  await Promise.all(upTo(8).map(session));
  const traces = await recordedTraces(sandbox);
  expect(traces).toHaveLength(8);
  for (const { name, events, calls, ending } of traces) {
    expect([ending, calls.filter(({ status }) => status === 'ok').length]).toEqual(['closed', 101]);
    expect(events.map(({ seq }) => seq)).toEqual(upTo(2203));
    const echoes = events.flatMap(({ raw }) => /ECHO:([\d-]+)/.exec(raw ?? '')?.[1] ?? []);
    expect(echoes).toEqual(upTo(100).map((call) => `${name.at(-1)}-${call}`));
  }
  expect(spoolsOf(sandbox)).toEqual([]);
});

test('the store is sound after repeated SIGKILL in the middle of a flood', async () => {
  const sandbox = testSandbox();
  const store = emptyStore(sandbox);
  const traceCount = () => store.prepare('SELECT count(*) FROM traces').pluck().get();
  for (const round of upTo(6)) {
    const child = startRecorder(sandbox, load);
    await expect.poll(traceCount).toBe(round);
    child.stdin.write('{"id":1,"method":"tools/call","params":{"name":"flood","arguments":{"count":1e9}}}\n');
    let bytes = 0;
    await new Promise((resolve) =>
      child.stdout.on('data', (chunk) => (bytes += chunk.length) > round * 300_000 && resolve(bytes)),
    );
    await stop(child, 'SIGKILL');
  }
  const traces = await recordedTraces(sandbox);
  expect(store.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(traces.map(({ ending }) => ending)).toEqual(Array(6).fill('cut-off'));
  for (const { events, eventCount, calls } of traces) {
    expect(events.map(({ seq }) => seq)).toEqual(upTo(eventCount));
    expect(events.slice(1).every(({ raw }, index) => raw?.includes(`"line ${index + 1} of`))).toBe(true);
    expect(calls.every(({ status }) => status === 'unknown')).toBe(true);
  }
});

test('while the store is locked, events wait masked in an owner-only spool, and then go in by themselves', async () => {
  const sandbox = testSandbox();
  const store = emptyStore(sandbox).exec('BEGIN IMMEDIATE');
  const host = hostOf(startRecorder(sandbox, load, { DEPOT_TOKEN: 'planted-value-1' }));
  expect(JSON.stringify(await host.call('echo', { message: 'planted-value-1' }))).toContain(
    'ECHO:planted-value-1',
  );
  await expect.poll(() => spooled(sandbox)).toContain('ECHO:{{masked:DEPOT_TOKEN}}');
  expect(statSync(spoolsOf(sandbox)[0]).mode & 0o777).toBe(0o600);
  expect(everyStoredByte(sandbox)).not.toContain('planted-value-1');

  // More than is kept in memory, so that some is read back from the spool.
  for (const _ of upTo(4)) await host.call('big', { kb: 8000 });
  store.exec('COMMIT');
  await expect.poll(() => spoolsOf(sandbox)).toEqual([]);
  await expect.poll(() => storedTraces(sandbox)[0]?.eventCount).toBe(10);
  expect(storedTraces(sandbox)[0].calls.map(({ status }) => status)).toEqual(Array(5).fill('ok'));
});

test("a killed recorder's spool is taken in once, and its answers find their stored requests", async () => {
  const sandbox = testSandbox();
  const store = emptyStore(sandbox);
  const child = startRecorder(sandbox, ['--', 'cat']);
  const host = hostOf(child);
  host.send({ id: 1, method: 'ping' });
  await expect.poll(() => storedTraces(sandbox)[0]?.eventCount).toBe(2);
  store.exec('BEGIN IMMEDIATE');
  host.send({ id: 1, result: { late: true } });
  await expect.poll(() => spooled(sandbox).match(/late/g)?.length).toBe(2);
  await stop(child, 'SIGKILL');
  const [spool] = spoolsOf(sandbox);
  appendFileSync(spool, '[{"traceId":"torn');
  copyFileSync(spool, spool.replace('.v1', 'again.v1'));

  expect(await recordedTraces(sandbox)).toMatchObject([{ ending: null, eventCount: 2 }]);
  store.exec('COMMIT');
  const calls = [{ status: 'ok' }, { status: 'ok' }];
  expect(await recordedTraces(sandbox)).toMatchObject([{ ending: 'cut-off', eventCount: 4, calls }]);
  expect(spoolsOf(sandbox)).toEqual([]);
});

test('a recorder leaves a newer store alone, says so, and its spool is taken in by a dashboard', async () => {
  const sandbox = testSandbox();
  const store = emptyStore(sandbox);
  const version = store.pragma('user_version', { simple: true });
  const child = startRecorder(sandbox, load);
  const host = hostOf(child);
  await host.call('echo', { message: 'before' });
  await expect.poll(() => storedTraces(sandbox)[0]?.eventCount).toBe(2);
  store.pragma('user_version = 999');
  const stderr = text(child.stderr);
  await host.call('echo', { message: 'after' });
  expect(await host.hangUp()).toBe(0);
  expect(await stderr).toMatch(/^mcp-loupe: .*newer version.*Events wait in a spool file/);
  expect(store.prepare('SELECT count(*) FROM events').pluck().get()).toBe(2);

  store.pragma(`user_version = ${version}`);
  const dashboard = await startDashboard(sandbox);
  onTestFinished(() => dashboard.stop());
  await expect.poll(() => storedTraces(sandbox)).toMatchObject([{ ending: 'closed', eventCount: 5 }]);
});

test('when nothing can be written it forwards, says so, and marks the gap once it can', async () => {
  const sandbox = testSandbox();
  writeFileSync(sandbox.data, 'a file, where the data folder should be');
  const child = startRecorder(sandbox, load);
  await waitForOutput(child, /No spool file can be written either/);
  const host = hostOf(child);
  for (const _ of upTo(7)) {
    expect((await host.call('big', { kb: 8000 })).result.content[0].text).toHaveLength(8000 * 1024);
    await sleep(20);
  }
  const mended = waitForOutput(child, /can be written again/);
  rmSync(sandbox.data);
  await mended;
  await host.call('echo', { message: 'after' });
  await host.hangUp();

  const [{ events, eventCount }] = await recordedTraces(sandbox);
  const gaps = events.filter(({ detail }) => detail?.dropped);
  expect(gaps.map(({ raw }) => raw)).toEqual([expect.stringMatching(/^Gap: \d events/)]);
  expect(eventCount - 1 + gaps[0].detail!.dropped!).toBe(17);
  expect(events.map(({ seq }) => seq)).toEqual(upTo(eventCount));
  expect(events.at(-2)?.raw).toContain('ECHO:after');
});

test('a recorder that could never write still ends as its server did', async () => {
  const sandbox = testSandbox();
  writeFileSync(sandbox.data, '');
  const { stdout, stderr, code } = await runCli(sandbox, ['record', '--', 'cat'], { input: 'hello\n' });
  expect([stdout, code]).toEqual(['hello\n', 0]);
  expect(stderr).toContain('are lost');
});

test('a running dashboard marks a killed recorder as cut off', async () => {
  const sandbox = testSandbox();
  const dashboard = await startDashboard(sandbox);
  onTestFinished(() => dashboard.stop());
  const child = startRecorder(sandbox, load);
  await hostOf(child).call('echo', { message: 'live' });
  await expect.poll(() => storedTraces(sandbox)).toMatchObject([{ ending: null, eventCount: 2 }]);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await expect.poll(() => storedTraces(sandbox)).toMatchObject([{ ending: 'cut-off', eventCount: 2 }]);
});

test("a command's trace is spooled too, and the command still succeeds", async () => {
  const sandbox = testSandbox();
  const refusesEvents =
    "CREATE TRIGGER refuse BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'no room'); END";
  const store = emptyStore(sandbox).exec(refusesEvents);
  const { code, stderr } = await runCli(sandbox, ['send', 'ping', ...load]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Events wait in a spool file')]);
  store.exec('DROP TRIGGER refuse');
  const [{ source, ending, calls }] = await recordedTraces(sandbox);
  expect([source, ending, calls.at(-1)]).toMatchObject(['cli', 'closed', { method: 'ping', status: 'ok' }]);
});
