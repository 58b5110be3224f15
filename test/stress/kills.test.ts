import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '@/prisma-free-db/database';
import { listTraces } from '@/prisma-free-db/traces';
import { runCli, spawnCli } from '../support/cli';
import { type Dashboard, startDashboard } from '../support/dashboard';
import { testSandbox } from '../support/per-test';
import { isAlive, stop } from '../support/processes';
import { stdio, testServer } from '../support/servers';

const KILLS = 200;
const FLOOD = { name: 'flood', arguments: { count: 3000 } };

function childrenOf(pid: number) {
  return (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number);
}

test.runIf(process.platform === 'linux')(
  '200 kills at random moments leave the store sound, and lose nothing that was shown',
  async () => {
    const sandbox = testSandbox();
    let dashboard: Dashboard = await startDashboard(sandbox);
    await dashboard.api('servers.save', { name: 'load', config: stdio(testServer('load')) });
    const store = openDatabase(join(sandbox.data, 'loupe.db'));
    const shown = new Map<string, number>();
    const servers: number[] = [];

    const moments = await fc.sample(
      fc.noBias(
        fc.tuple(fc.constantFrom('dashboard', 'recorder', 'server'), fc.integer({ min: 0, max: 400 })),
      ),
      { numRuns: KILLS },
    );
    for (const [victim, delay] of moments) {
      const recorder = spawnCli(sandbox, ['record', '--', ...testServer('load')]);
      recorder.stdout.resume();
      recorder.stdin
        .on('error', () => {})
        .write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: FLOOD })}\n`);
      await dashboard.api('servers.connect', { id: 'load' });
      const calling = dashboard
        .post('calls.startTool', {
          serverId: 'load',
          name: FLOOD.name,
          args: FLOOD.arguments,
          sendAnyway: true,
        })
        .catch(() => {});
      await sleep(delay);

      for (const { id, eventCount } of listTraces(store, { limit: 5 })) shown.set(id, eventCount);
      const [server] = childrenOf(dashboard.child.pid!);
      servers.push(...childrenOf(dashboard.child.pid!), ...childrenOf(recorder.pid!));
      if (victim === 'server' && server) process.kill(server, 'SIGKILL');
      if (victim === 'dashboard') await dashboard.stop('SIGKILL');
      await stop(recorder, victim === 'recorder' ? 'SIGKILL' : 'SIGTERM');
      recorder.stdin.end();
      await calling;
      if (victim === 'dashboard') dashboard = await startDashboard(sandbox);
    }
    await dashboard.stop();
    await runCli(sandbox, ['traces', 'list']);

    await expect.poll(() => servers.filter(isAlive)).toEqual([]);
    expect(store.pragma('integrity_check', { simple: true })).toBe('ok');
    const count = store.prepare(
      'SELECT count(*) AS events, coalesce(max(seq), 0) AS last FROM events WHERE trace_id = ?',
    );
    const traces = listTraces(store, { limit: 10_000 });
    expect(traces.length).toBeGreaterThan(KILLS / 2);
    for (const { id, eventCount, ending } of traces) {
      expect({ id, isEnded: ending !== null, ...(count.get(id) as object) }).toEqual({
        id,
        isEnded: true,
        events: eventCount,
        last: eventCount,
      });
      expect(eventCount).toBeGreaterThanOrEqual(shown.get(id) ?? 0);
    }
    expect([...shown.keys()].filter((id) => !traces.some((trace) => trace.id === id))).toEqual([]);
  },
);
