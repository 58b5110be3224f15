import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MAX_RUNS_AT_ONCE } from '@/lib/scripts/limits';
import type { ScriptCall } from '@/lib/scripts/report';
import { runCli } from '../support/cli';
import { type Dashboard, startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';
import { npmServer, stdio, testServer } from '../support/servers';
import { connectToGateway, ledgerAt } from './support';

async function setUp() {
  const sandbox = testSandbox();
  const ledger = ledgerAt(sandbox.root);
  const dashboard = await forThisTest(startDashboard(sandbox));
  const config = stdio(testServer('ledger'), { env: { LEDGER: ledger.path } });
  await dashboard.api('servers.save', { name: 'crm', config });
  const start = (source: string, more: object = {}) =>
    dashboard.api('scripts.start', { name: 'job', source, serverIds: ['crm'], allowed: [], ...more });
  const until = async (run: object, field: string, value: unknown) => {
    await expect.poll(async () => (await dashboard.api('scripts.run', run))[field]).toBe(value);
  };
  return { sandbox, ledger, dashboard, start, until };
}

async function outcomes({ api }: Dashboard, run: object) {
  const calls: ScriptCall[] = await api('scripts.calls', { ...run, start: 0, count: 10 });
  return calls.map(({ tool, outcome }) => `${tool} ${outcome}`);
}

test('an answer allows only the call that it was given for', async () => {
  const { dashboard, ledger, start, until } = await setUp();
  const run = await start('await server.peek(); await server.writeNote({ text: "a" });');
  await until(run, 'questionId', 1);
  await dashboard.api('scripts.answer', { ...run, id: 1, answer: 'once' });
  await until(run, 'questionId', 2);
  await expect(dashboard.api('scripts.answer', { ...run, id: 1, answer: 'run' })).rejects.toThrow(
    'no longer',
  );
  await dashboard.api('scripts.stop', run);
  await until(run, 'status', 'failed');
  expect(ledger.names()).toEqual(['peek']);
});

test.skipIf(process.platform === 'win32').each(['SIGTERM', 'SIGKILL'] as const)(
  'a run that Loupe did not outlive (%s) still lists what was written',
  async (signal) => {
    const { sandbox, dashboard, start } = await setUp();
    const run = await start('await server.peek(); await server.hang();', {
      allowed: ['crm/peek', 'crm/hang'],
    });
    await expect.poll(async () => (await dashboard.api('traces.totals', run)).callCount).toBe(2);
    dashboard.child.kill(signal);
    await once(dashboard.child, 'exit');
    const next = await forThisTest(startDashboard(sandbox));
    await expect.poll(() => outcomes(next, run)).toEqual(['peek confirmed', 'hang unknown']);
    expect(await next.api('scripts.run', run)).toMatchObject({ status: 'failed', hasUnknown: true });
  },
);

test("the wait for an answer to a server's own request is not on the clock", async () => {
  const { dashboard, start, until } = await setUp();
  await dashboard.connect('all', stdio(npmServer('everything')));
  const run = await start('await (server as any)["trigger-sampling-request"]({ prompt: "hi" });', {
    serverIds: ['all'],
    allowed: ['all/trigger-sampling-request'],
    limits: { seconds: 5 },
  });
  const questions = async () => (await dashboard.api('calls.activity')).questions;
  await expect.poll(questions).toHaveLength(1);
  await sleep(5200);
  const answer = { role: 'assistant', content: { type: 'text', text: 'Hello' }, model: 'test' };
  await dashboard.api('calls.answer', { id: (await questions())[0].id, answer });
  await until(run, 'status', 'returned');
});

test('bad input is refused with its cause, and nothing is lost to it', async () => {
  const { dashboard, start } = await setUp();
  const script = { name: 'kept', source: 'return 1;', serverIds: [], replaces: false };
  await dashboard.api('scripts.save', script);
  await expect(dashboard.api('scripts.save', { ...script, source: '' })).rejects.toThrow('already a script');
  expect(await dashboard.api('scripts.get', script)).toMatchObject({ source: 'return 1;' });
  await expect(start('/'.repeat(1_000_001))).rejects.toThrow('over the limit of 1.0 MB');
  await expect(start('', { serverIds: ['gone'] })).rejects.toThrow('no server "gone"');
  await expect(start('', { limits: { seconds: 0 } })).rejects.toThrow('cannot be 0');
  for (let count = 0; count < MAX_RUNS_AT_ONCE; count++) await start('await server.peek();');
  await expect(start('')).rejects.toThrow('which is the limit');
});

test("a script's calls on a shared connection are no relay, and a run that never began is not listed", async () => {
  const { sandbox, dashboard, start, until } = await setUp();
  const source = 'await server.writeNote({ text: await server.repeat({ text: "some words ", times: 50 }) });';
  const run = await start(source, { allowed: ['crm/repeat', 'crm/write_note'] });
  await until(run, 'status', 'returned');
  const { traceId } = (await dashboard.api('servers.get', { id: 'crm' })).connection;
  await dashboard.api('servers.disconnect', { id: 'crm' });
  expect(await dashboard.api('relays.find', { traceId })).toMatchObject({ relays: [] });

  await dashboard.api('scripts.save', { name: 'job', source, serverIds: [], replaces: false });
  await runCli(sandbox, ['run', 'job', '--', process.execPath, '-e', '']);
  expect(await dashboard.api('scripts.runs')).toMatchObject([{ id: run.traceId }]);
});

test('the entry for an agent starts a gateway with just the ticked tools', async () => {
  const { sandbox, dashboard, ledger } = await setUp();
  const offer = { serverIds: ['crm'], allowed: ['crm/peek', 'dropped/peek'] };
  const { entry } = await dashboard.api('scripts.gateway', offer);
  const { client, call } = await connectToGateway(sandbox, entry.args.slice(2));
  const { text } = await call('run_script', { code: 'await server.peek(); await server.slow();' });
  await client.close();
  expect([ledger.names(), text]).toEqual([['peek'], expect.stringContaining('crm/slow is not allowed')]);
});
