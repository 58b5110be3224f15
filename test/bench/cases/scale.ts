// Screens and commands on large inputs, each against a tenth of the size.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { openDatabase } from '@/prisma-free-db/database';
import { repositoryRoot, runCli } from '../../support/cli';
import { type Dashboard, startDashboard } from '../../support/dashboard';
import { createSandbox, type Sandbox } from '../../support/sandbox';
import { stdio, testServer } from '../../support/servers';
import { Script, textResult } from '../../traces/scripted';
import { type BenchCase, median, timed } from '../measure';
import { pageTime } from '../peers/page-time';
import { untilShown } from '../until-shown';

interface Stage {
  sandbox: Sandbox;
  dashboard: Dashboard;
  page: Page;
  /** From the navigation to the frame after `text` shows. */
  open: (path: string, text: string) => Promise<number>;
  cli: (...args: string[]) => Promise<number>;
}

type Scenario = (stage: Stage, size: number) => Promise<Record<string, number>>;

const servers: Scenario = async ({ dashboard, open, cli }, count) => {
  for (let index = 1; index <= count; index++)
    await dashboard.connect(`server-${index}`, stdio(testServer('load', '40')));
  return {
    'Servers screen': await open('/', `server-${count}`),
    'Cost screen': await open('/cost', `for ${(count * 40).toLocaleString('en')} tools`),
    '`servers`': await cli('servers'),
  };
};

const traces: Scenario = async ({ sandbox, open, cli }, count) => {
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  for (let index = 1; index <= count; index++) {
    const script = new Script(store, `session ${index}`).open();
    script.client({ id: 1, method: 'tools/call', params: { name: 'echo', arguments: {} } });
    script.server({ id: 1, result: textResult(index === 1 ? 'a needle' : 'some hay') });
    script.end();
  }
  store.close();
  return {
    'Traces screen': await open('/traces', `${count.toLocaleString('en')} traces`),
    'search in the page': await open('/traces?q=needle', 'a needle'),
    '`traces search`': await cli('traces', 'search', 'needle'),
    '`traces list`': await cli('traces', 'list'),
  };
};

const form: Scenario = async ({ sandbox, dashboard, page, open }, count) => {
  const types = ['string', 'integer', 'boolean', 'array'];
  const properties = Array.from({ length: count }, (_, index) => [
    `field_${index}`,
    { type: types[index % 4], description: `Setting number ${index}`, items: { type: 'string' } },
  ]);
  const file = join(sandbox.project, 'listing.json');
  const tool = { name: 'wide', inputSchema: { type: 'object', properties: Object.fromEntries(properties) } };
  writeFileSync(file, JSON.stringify({ tools: [tool] }));
  await dashboard.connect(
    'wide',
    stdio([process.execPath, join(repositoryRoot, 'test/cost/listing-server.mjs'), file]),
  );
  const opening = await open('/workbench?server=wide&tool=wide', 'field_0');
  await page.getByRole('textbox', { name: 'field_0', exact: true }).click();
  await page.waitForTimeout(1000);
  const keys = [];
  for (const key of 'typed') keys.push((await pageTime(page, () => page.keyboard.press(key))).ms);
  return { opening, 'a keystroke': median(keys) };
};

const message: Scenario = async ({ dashboard, page, open, cli }, megabytes) => {
  const kb = String(Math.round((megabytes * 1e6) / 1024));
  const { connection } = await dashboard.connect('load', stdio(testServer('load')));
  await open('/workbench?server=load&tool=big', 'json');
  await page.getByRole('textbox', { name: 'kb', exact: true }).fill(kb);
  const run = () => page.getByRole('button', { name: 'Run', exact: true }).click();
  return {
    'click to result': (await pageTime(page, run, 'BIGSTART')).ms,
    'opening its trace': await open(`/traces?id=${connection.traceId}`, 'BIGSTART'),
    '`call`': await cli('call', 'big', '--args', `{"kb":${kb}}`, 'load'),
  };
};

const SCENARIOS: Array<[label: (size: string) => string, size: number, scenario: Scenario]> = [
  [(size) => `${size} servers`, 50, servers],
  [(size) => `${size} traces`, 10_000, traces],
  [(size) => `${size} fields`, 500, form],
  [(size) => `${size} MB message`, 100, message],
];

const scale: BenchCase = async function* ({ browser }) {
  const measure = async (scenario: Scenario, size: number) => {
    const sandbox = createSandbox();
    mkdirSync(sandbox.data);
    const dashboard = await startDashboard(sandbox);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const open: Stage['open'] = async (path, text) => {
      await page.goto('about:blank');
      await page.goto(dashboard.urlOf(path), { waitUntil: 'commit' });
      return untilShown(page, 'main', text);
    };
    const cli: Stage['cli'] = (...args) =>
      timed(async () => {
        const { code, stderr } = await runCli(sandbox, args);
        if (code !== 0) throw new Error(stderr);
      });
    try {
      return await scenario({ sandbox, dashboard, page, open, cli }, size);
    } finally {
      await Promise.all([page.close(), dashboard.stop()]);
      sandbox.remove();
    }
  };
  for (const [label, size, scenario] of SCENARIOS) {
    const [large, small] = [size, size / 10].map((count) => label(count.toLocaleString('en')));
    const tenth = await measure(scenario, size / 10);
    for (const [step, loupe] of Object.entries(await measure(scenario, size)))
      yield {
        name: `${large}: ${step}`,
        unit: 'ms',
        loupe,
        against: { [small]: tenth[step] },
        target: { atMost: 12 },
      };
  }
};

export default scale;
