import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { openDatabase } from '@/prisma-free-db/database';
import { runCli } from '../support/cli';
import { createSandbox } from '../support/sandbox';
import { Script, textResult } from './scripted';

function setUp() {
  const sandbox = createSandbox();
  mkdirSync(sandbox.data);
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  const shop = new Script(store, 'shop').open();
  shop.ask(
    'tools/list',
    {},
    { tools: ['lookup', 'idle'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
  );
  const found = shop.call('lookup', { id: 1 }, '订单 \u001b[2Jshipped', 40);
  const failed = shop.call('lookup', { id: 2 }, textResult('\u001b[31mno such order', { isError: true }));
  shop.end();
  const noisy = new Script(store, 'noisy').open();
  noisy.server('warming up');
  noisy.call('dump', {}, 'x'.repeat(3_000_000));
  noisy.end();
  const traces = (...args: string[]) => runCli(sandbox, ['traces', ...args]);
  const names = async () =>
    (await traces('list', '--json')).json().traces.map(({ name }: { name: string }) => name);
  return { sandbox, store, shop, noisy, found, failed, traces, names };
}

const test = base.extend<{ given: ReturnType<typeof setUp> }>({
  given: async ({}, use) => {
    const given = setUp();
    await use(given);
    given.store.close();
    given.sandbox.remove();
  },
});

test('show lists, filters and sums up a trace, and its text stays text', async ({
  given: { traces, shop, found, failed },
}) => {
  const { stdout } = await traces('show', shop.id, '--unfold');
  expect(stdout).toMatch(/lookup +Tool error/);
  expect(stdout).not.toContain('\u001b');
  expect((await traces('show', shop.id, '--filter', 'is:error', '--json')).json().rows).toMatchObject([
    { seq: failed },
  ]);
  expect((await traces('show', shop.id, '--seq', String(found))).stdout).toContain('"text": "订单');
  expect((await traces('show', shop.id, '--summary', '--json')).json()).toMatchObject({
    tools: [{ name: 'lookup', calls: 2, errors: 1, latency: { max: 41 } }],
    neverCalled: [{ name: 'idle' }],
  });
});

test('search answers 0 for a match, 1 for none and 2 for a filter that it cannot read', async ({
  given: { traces, shop, found },
}) => {
  expect((await traces('search', '订单', '--json')).json().hits).toMatchObject([
    { traceId: shop.id, seq: found },
  ]);
  expect((await traces('search', 'tool:lookup', '-is:error', '--json')).json().hits).toMatchObject([
    { seq: found },
  ]);
  expect((await traces('search', 'nowhere')).code).toBe(1);
  expect(await traces('search', 'is:broken')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('one of error'),
  });
});

test('check fails a trace that breaks a rule, from the store or from a file', async ({
  given: { traces, sandbox, shop },
}) => {
  expect((await traces('check', shop.id)).code).toBe(0);
  writeFileSync(join(sandbox.project, 'noisy.jsonl'), (await traces('export', 'last')).stdout);
  for (const trace of ['last', 'noisy.jsonl'])
    expect(await traces('check', trace)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/only-messages.*\n.*event 4.*warming up/),
    });
  expect((await traces('check', 'last', '--ignore', 'only-messages')).code).toBe(0);
  expect((await traces('check', 'missing')).code).toBe(2);
});

test('play prints the events in order, or how things stood at one', async ({
  given: { traces, shop, found },
}) => {
  expect((await traces('play', shop.id, '--speed', '100')).stdout).toMatch(
    /initialize[^]*tools\/call lookup[^]*no such order/,
  );
  expect((await traces('play', shop.id, '--seq', String(found), '--json')).json()).toMatchObject({
    running: [{ title: 'lookup' }],
    tools: [{ name: 'lookup' }, { name: 'idle' }],
  });
});

test('rm deletes all that it is given, or nothing', async ({ given: { traces, names, store, shop } }) => {
  const live = new Script(store, 'live').open();
  live.flush();
  expect((await traces('rm', shop.id, 'missing')).code).toBe(2);
  expect((await traces('rm', shop.id, live.id)).stderr).toContain('still being recorded');
  expect(await names()).toEqual(['live', 'noisy', 'shop']);
  await traces('rm', shop.id);
  expect(await names()).toEqual(['live', 'noisy']);
});

test('prune deletes only what a rule names, keeps starred traces, and shrinks the file', async ({
  given: { traces, names, sandbox, shop, noisy },
}) => {
  await traces('label', shop.id, 'the refund bug', '--star');
  await traces('prune');
  await traces('prune', '--older-than', '1d');
  expect((await traces('prune', '--all', '--dry-run', '--json')).json()).toEqual({ wouldDelete: [noisy.id] });
  expect(await names()).toEqual(['noisy', 'the refund bug']);

  expect((await traces('prune', '--all', '--json')).json().freedBytes).toBeGreaterThan(2_900_000);
  expect(await names()).toEqual(['the refund bug']);
  expect(statSync(join(sandbox.data, 'loupe.db')).size).toBeLessThan(500_000);
  expect((await traces('search', 'shipped')).code).toBe(0);
});
