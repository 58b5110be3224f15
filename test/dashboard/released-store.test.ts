import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';

// Written by the first release. They must open in every later one, so they are never edited.
const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);

test('a database of version 1 opens whole', async () => {
  const sandbox = testSandbox();
  mkdirSync(sandbox.data);
  copyFileSync(fixture('version-1.db'), join(sandbox.data, 'loupe.db'));
  const { api } = await forThisTest(startDashboard(sandbox));

  const { traces } = await api('traces.list');
  expect(traces.map(({ name, source, eventCount }) => [name, source, eventCount])).toEqual([
    ['lead.ts', 'script', 14],
    ['shop', 'cli', 8],
    ['Rerun of shop', 'replay', 16],
    ['Order lookup', 'cli', 12],
  ]);
  const [run, , rerun, lookup] = traces;
  expect((await api('traces.list', { starred: true })).traces).toEqual([lookup]);
  expect((await runCli(sandbox, ['traces', 'export', lookup.id])).stdout).toBe(
    readFileSync(fixture('version-1-order-lookup.jsonl'), 'utf8'),
  );
  expect(await api('replay.reruns', { traceId: lookup.id })).toMatchObject([{ id: rerun.id }]);
  const comparison = await api('replay.compare', { before: lookup.id, after: rerun.id, start: 0, count: 10 });
  expect(comparison).toMatchObject({ outcome: 'same', ignoreRules: ['$.structuredContent.notes'] });

  expect((await api('servers.list')).map(({ name }) => name).sort()).toEqual(['demo', 'memory', 'shop']);
  expect(await api('cost.listings')).toMatchObject([{ serverName: 'shop', toolCount: 10 }]);
  expect(await api('forms.saved', { serverId: 'shop', tool: 'get_order' })).toEqual([
    { name: 'Paid order', argumentsJson: '{"orderId":"ORD-1002"}' },
  ]);
  const source = 'return await servers.shop.getLead({ leadId: "LEAD-2" });';
  expect(await api('scripts.get', { name: 'lead' })).toEqual({ source, serverIds: ['shop'] });
  expect(await api('scripts.source', { traceId: run.id })).toBe(source);
});
