import { execFileSync, spawn } from 'node:child_process';
import type { Browser, Page } from '@playwright/test';
import { stop, waitForOutput } from '../../support/processes';
import { createSandbox, type Sandbox } from '../../support/sandbox';
import { testServer } from '../../support/servers';
import { storedTrace } from '../../support/stored';
import { type BenchCase, median, type Row, sideBySide, timed } from '../measure';
import { CONTENDERS, type Contender, inspectorEntry, loupeEntry } from '../peers/contenders';
import { pageTime } from '../peers/page-time';

const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const FLOOD = 100_000;

interface Trial {
  page: Page;
  contender: Contender;
  sandbox: Sandbox;
  launchMs: number;
  time: (act: () => Promise<unknown>, marker?: string) => Promise<number>;
  connect: () => Promise<number>;
}

let longestBlock = 0;

/** A fresh home, process and browser profile, with the page open and usable. */
async function withTrial(
  browser: Browser,
  contender: Contender,
  tools: number,
  measure: (trial: Trial) => Promise<number>,
) {
  const sandbox = createSandbox();
  const server = spawn(process.execPath, testServer('load', String(tools), '0').slice(1));
  const serverUrl = await waitForOutput(server, /http\S+mcp/);
  contender.prepare(sandbox, serverUrl);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(90_000);
  const begun = performance.now();
  const { child, url } = await contender.launch(sandbox);
  try {
    await page.goto(url, { waitUntil: 'commit' });
    // Playwright's own waiting backs off, and would round the time up.
    while (!(await contender.firstControl(page).isVisible())) await page.waitForTimeout(10);
    const launchMs = performance.now() - begun;
    const time: Trial['time'] = async (act, marker) => {
      const { ms, blocked } = await pageTime(page, act, marker);
      if (contender === CONTENDERS.loupe) longestBlock = Math.max(longestBlock, blocked);
      return ms;
    };
    const connect = async () => {
      let total = 0;
      for (const [control, marker] of await contender.connectSteps(page, serverUrl))
        total += await time(() => control.click(), marker);
      return total;
    };
    await page.waitForTimeout(1000);
    return await measure({ page, contender, sandbox, launchMs, time, connect });
  } finally {
    await Promise.all([page.context().close(), stop(child), stop(server)]);
    sandbox.remove();
  }
}

async function call({ page, contender, time }: Trial, fields: Record<string, string | true>, marker: string) {
  for (const [name, value] of Object.entries(fields)) await contender.fill(page, name, value);
  await page.waitForTimeout(300);
  return time(() => contender.runButton(page).click(), marker);
}

async function open(trial: Trial, tool: string) {
  await trial.connect();
  await trial.contender.tool(trial.page, tool).click();
  await trial.page.waitForTimeout(1000);
  return trial;
}

const scriptKilobytes = ({ page }: Trial) =>
  page.evaluate<number>(
    `performance.getEntriesByType('resource').filter(({ name }) => /\\.m?js(\\?|$)/.test(name)).reduce((sum, entry) => sum + entry.encodedBodySize / 1000, 0)`,
  );

async function worstKeystroke(trial: Trial) {
  await trial.connect();
  await trial.page.waitForTimeout(1000);
  await (await trial.contender.searchBox(trial.page)).click();
  const times = [];
  for (const key of [...'deal', ...Array(4).fill('Backspace')])
    times.push(await trial.time(() => trial.page.keyboard.press(key)));
  return Math.max(...times);
}

async function echo(trial: Trial) {
  await open(trial, 'echo');
  const times = [];
  for (let run = 0; run < 11; run++)
    times.push(await call(trial, { message: `run ${run};` }, `ECHO:run ${run};`));
  return median(times);
}

async function flood(trial: Trial) {
  const ms = await call(await open(trial, 'flood'), { count: String(FLOOD) }, `FLOOD_DONE_${FLOOD}`);
  if (trial.contender !== CONTENDERS.loupe) return ms;
  const stored = storedTrace(trial.sandbox).events.filter(({ method }) => method === 'notifications/message');
  if (stored.length !== FLOOD) throw new Error(`Only ${stored.length} notifications were stored.`);
  return ms;
}

const PAGE_CASES: Array<
  [name: string, tools: number, better: number, measure: (trial: Trial) => Promise<number>]
> = [
  ['Launch to usable page', 6, 1.25, async ({ launchMs }) => launchMs],
  ['JavaScript sent on first load', 6, 3, scriptKilobytes],
  ['Connect to list painted, 1,000 tools', 1000, 2, ({ connect }) => connect()],
  ['Connect to list painted, 5,000 tools', 5000, 3, ({ connect }) => connect()],
  ['Worst filter keystroke, 5,000 tools', 5000, 20, worstKeystroke],
  ['Click to result, echo', 6, 2, echo],
  ['100,000 notifications, click to result', 6, 4, flood],
  ['10 MB text result', 6, 4, async (trial) => call(await open(trial, 'big'), { kb: '9766' }, 'BIGSTART')],
  [
    '1 MB JSON result',
    6,
    2,
    async (trial) => call(await open(trial, 'big'), { kb: '977', json: true }, 'BIGSTART'),
  ],
];

async function cliListing({ env }: Sandbox): Promise<Row> {
  const server = testServer('load', '1000');
  const listing = (args: string[]) => () =>
    timed(() => {
      const { tools } = JSON.parse(
        execFileSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: 1e8 }),
      );
      if (tools.length !== 1000) throw new Error(`${tools.length} tools were listed.`);
    });
  const { loupe, ...against } = await sideBySide(7, {
    loupe: listing([loupeEntry, 'list', '--json', '--', ...server]),
    Inspector: listing([inspectorEntry, '--cli', ...server, '--method', 'tools/list']),
  });
  return { name: 'CLI listing, 1,000 tools', unit: 'ms', loupe, against, target: { better: 2 } };
}

/** `BENCH_ONLY` is a pattern for the rows to run, and `BENCH_PEERS=0` leaves the peers out. */
const run: BenchCase = async function* ({ browser, sandbox }) {
  const isWanted = (name: string) => new RegExp(process.env.BENCH_ONLY ?? '').test(name);
  const contenders = Object.entries(CONTENDERS).slice(0, process.env.BENCH_PEERS === '0' ? 1 : undefined);
  for (const [name, tools, better, measure] of PAGE_CASES.filter(([name]) => isWanted(name))) {
    const frozen = new Set<Contender>();
    const trials = contenders.map(([label, contender]) => {
      const trial = async () => {
        const value = frozen.has(contender)
          ? Number.POSITIVE_INFINITY
          : await withTrial(browser, contender, tools, measure);
        if (!Number.isFinite(value)) frozen.add(contender);
        return value;
      };
      return [label, trial];
    });
    const { loupe, ...against } = await sideBySide<string>(RUNS, Object.fromEntries(trials));
    yield { name, unit: measure === scriptKilobytes ? 'kB' : 'ms', loupe, against, target: { better } };
  }
  yield {
    name: "The page's longest block in those (0: none over 50 ms)",
    unit: 'ms',
    loupe: longestBlock,
    against: { limit: 50 },
    target: { atMost: 1 },
  };
  if (isWanted('CLI listing')) yield await cliListing(sandbox);
};

export default run;
