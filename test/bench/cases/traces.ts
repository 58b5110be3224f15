// Opening, jumping in and searching a million messages, and how checking grows with a trace.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import { openDatabase, type Store } from '@/prisma-free-db/database';
import { runCli } from '../../support/cli';
import { type Dashboard, startDashboard } from '../../support/dashboard';
import type { Sandbox } from '../../support/sandbox';
import { Script, textResult } from '../../traces/scripted';
import { type BenchCase, median, type Row, sideBySide, timed } from '../measure';
import { untilShown } from '../until-shown';

const RUNS = 5;

/** Calls of four messages each. The middle one fails, and 50 of them hold the words that are searched for. */
function record(store: Store, messages: number) {
  const script = new Script(store, `${messages} messages`).open();
  const calls = messages / 4;
  for (let id = 0; id < calls; id++) {
    script.client({
      id,
      method: 'tools/call',
      params: { name: `tool_${id % 20}`, arguments: { id }, _meta: { progressToken: id } },
    });
    script.server({ method: 'notifications/progress', params: { progressToken: id, progress: 1, total: 1 } });
    script.log(`Looking up record ${id}`);
    const needles =
      id % (calls / 50) === 1
        ? `${Array.from({ length: RUNS }, (_, run) => ` 订单${run} marker${run}`).join('')}`
        : '';
    script.server({
      id,
      result: textResult(`Record ${id} is open.${needles}`, id === calls / 2 ? { isError: true } : {}),
    });
  }
  return script.end().id;
}

const SELECTED = '[role=option][aria-selected=true]';

async function visit(browser: Browser, dashboard: Dashboard, id: string, messages: number) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(dashboard.urlOf(`/traces?id=${id}`), { waitUntil: 'commit' });
  const open = await untilShown(page, SELECTED, `Record ${messages / 8} `);
  const list = page.getByRole('listbox', { name: 'Messages' });
  await list.focus();
  const [jump] = await Promise.all([
    untilShown(page, SELECTED, `id: ${messages / 4 - 1}`, true),
    list.press('End'),
  ]);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await page.close();
  return { open, jump, memory: usedSize / 1e6 };
}

async function openAndJump(
  browser: Browser,
  dashboard: Dashboard,
  large: string,
  small: string,
): Promise<Row[]> {
  const visits: Array<Record<'large' | 'small', Awaited<ReturnType<typeof visit>>>> = [];
  for (let run = 0; run < RUNS; run++)
    visits.push({
      large: await visit(browser, dashboard, large, 1_000_000),
      small: await visit(browser, dashboard, small, 1000),
    });
  const row = (name: string, key: 'open' | 'jump' | 'memory'): Row => ({
    name,
    unit: key === 'memory' ? 'MB' : 'ms',
    loupe: median(visits.map((one) => one.large[key])),
    against: { '1,000 messages': median(visits.map((one) => one.small[key])) },
    target: { atMost: 2 },
  });
  return [
    row('Opening a trace of 1,000,000 messages', 'open'),
    row('Jumping to its end', 'jump'),
    row("The page's memory with it open", 'memory'),
  ];
}

/** Each run looks for a new word, so that no answer comes from memory. */
async function search(
  dashboard: Dashboard,
  store: Store,
  traceId: string,
  word: string,
  label: string,
): Promise<Row[]> {
  const like = store.prepare('SELECT seq FROM events WHERE raw LIKE ?').pluck();
  const firsts: number[] = [];
  let run = 0;
  const { loupe, scan } = await sideBySide(RUNS, {
    scan: () => timed(() => like.all(`%${word}${run}%`)),
    async loupe() {
      const start = performance.now();
      const input = { traceId, filter: `${word}${run}`, start: 0, count: 128 };
      let window = { matches: 0, progress: 0 };
      while (window.progress < 1) {
        window = await dashboard.api('traces.rows', input);
        if (window.matches > 0) firsts[run] ??= performance.now() - start;
      }
      if (window.matches !== 50) throw new Error(`The search found ${window.matches} of 50.`);
      run++;
      return performance.now() - start;
    },
  });
  const against = { 'one LIKE scan': scan };
  return [
    {
      name: `Searching it for ${label}: first hits`,
      unit: 'ms',
      loupe: median(firsts),
      against,
      target: { atMost: 1 },
    },
    { name: `Searching it for ${label}: all hits`, unit: 'ms', loupe, against, target: { atMost: 1.5 } },
  ];
}

async function check(sandbox: Sandbox, large: string, tenth: string): Promise<Row[]> {
  // The command reports its own peak memory as it exits. Without a cap, V8 lets garbage pile up in a longer run.
  const report = "process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const env = {
    NODE_OPTIONS: `--max-old-space-size=64 --import=data:text/javascript,${encodeURIComponent(report)}`,
  };
  const measure = async (id: string) => {
    const start = performance.now();
    const { code, stderr } = await runCli(sandbox, ['traces', 'check', id], { env });
    if (code !== 0) throw new Error(`The check exited with ${code}.`);
    return { ms: performance.now() - start, MB: Number(stderr) / 1000 };
  };
  const [small, big] = [await measure(tenth), await measure(large)];
  return [
    {
      name: 'Checking 1,000,000 messages',
      unit: 'ms',
      loupe: big.ms,
      against: { '100,000 messages': small.ms },
      target: { atMost: 12 },
    },
    {
      name: 'Peak memory of that check, with the heap capped at 64 MB',
      unit: 'MB',
      loupe: big.MB,
      against: { '100,000 messages': small.MB },
      target: { atMost: 1.5 },
    },
  ];
}

const run: BenchCase = async ({ sandbox, browser }) => {
  mkdirSync(sandbox.data, { recursive: true });
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  const [large, small] = [1_000_000, 1000].map((messages) => record(store, messages));
  const dashboard = await startDashboard(sandbox);
  try {
    await dashboard.api('traces.prepareSearch');
    return [
      ...(await openAndJump(browser, dashboard, large, small)),
      ...(await search(dashboard, store, large, 'marker', 'a word')),
      ...(await search(dashboard, store, large, '订单', 'a Chinese word')),
      ...(await check(sandbox, large, record(store, 100_000))),
    ];
  } finally {
    await dashboard.stop();
    store.close();
  }
};

export default run;
