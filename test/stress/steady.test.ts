import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startDashboard } from '../support/dashboard';
import { forThisTest, testSandbox } from '../support/per-test';
import { stdio, testServer } from '../support/servers';

const MINUTES = 10;

const residentMb = (pid: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1000;

test.runIf(process.platform === 'linux')(
  'ten minutes of traffic, beside a tab that stopped reading, keep memory flat',
  async () => {
    const dashboard = await forThisTest(
      startDashboard(testSandbox(), [], { NODE_OPTIONS: '--max-old-space-size=256' }),
    );
    const { traceId } = (await dashboard.connect('load', stdio(testServer('load')))).connection;
    const stalledTab = new WebSocket(`${dashboard.origin}/api/changes`, ['loupe', dashboard.token]).on(
      'error',
      () => {},
    );
    await once(stalledTab, 'open');
    stalledTab.pause();

    const lowestByMinute: number[] = [];
    let calls = 0;
    for (let minute = 0; minute < MINUTES; minute++) {
      let lowest = Number.POSITIVE_INFINITY;
      for (const end = Date.now() + 60_000; Date.now() < end; calls++) {
        await dashboard.api('calls.startTool', { serverId: 'load', name: 'flood', args: { count: 50 } });
        lowest = Math.min(lowest, residentMb(dashboard.child.pid!));
        await sleep(40);
      }
      lowestByMinute.push(Math.round(lowest));
    }
    const { eventCount } = await dashboard.api('traces.totals', { traceId });
    console.log(`${eventCount} events; resident MB by minute: ${lowestByMinute.join(', ')}`);
    expect(eventCount).toBeGreaterThanOrEqual((calls - 1) * 52);
    // The first minutes are warm-up.
    expect(lowestByMinute[MINUTES - 1]).toBeLessThan(lowestByMinute[3] * 1.2);
    stalledTab.terminate();
  },
);
