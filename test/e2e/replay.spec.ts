import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { runCli } from '../support/cli';
import type { Dashboard } from '../support/dashboard';
import type { Sandbox } from '../support/sandbox';
import { demoServer, npmServer, stdio, testServer } from '../support/servers';
import { expect, expectAccessible, test } from './support/fixtures';

/** Records one call from the command line, and returns its trace's id. */
async function recordCall(sandbox: Sandbox, tool: string, args: object, server: string[]): Promise<string> {
  await runCli(sandbox, ['call', tool, '--args', JSON.stringify(args), '--', ...server]);
  return (await runCli(sandbox, ['traces', 'list', '--json'])).json().traces[0].id;
}

const openPlan = (page: Page, dashboard: Dashboard, traceId: string) =>
  page.goto(dashboard.urlOf(`/replay?trace=${traceId}`));
const step = (page: Page, name: string) =>
  page.getByRole('listbox', { name: 'Steps' }).getByRole('option', { name });
const replay = (page: Page) => page.getByRole('button', { name: /^Replay \d+ tool calls?$/ }).click();
const verdict = (page: Page) =>
  page.getByRole('heading', { name: /^(No differences|Results differ|Inconclusive)$/ });

test('server-everything: from a stored trace to its plan, a clean rerun, an edit and a repeat', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const traceId = await recordCall(sandbox, 'get-sum', { a: 2, b: 3 }, npmServer('everything'));
  await page.goto(dashboard.urlOf(`/traces?id=${traceId}`));
  await page.getByRole('link', { name: 'Replay', exact: true }).click();
  await expect(step(page, 'get-sum')).toContainText('{"a":2,"b":3}');
  await expectAccessible(page);
  await replay(page);
  await expect(verdict(page)).toHaveText('No differences');

  await page.getByRole('tab', { name: 'Plan' }).click();
  await step(page, 'get-sum').click();
  await page.getByRole('region', { name: 'Step', exact: true }).locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('{"a":2,"b":40}');
  await expect(step(page, 'get-sum')).toContainText('edited');
  await replay(page);
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('is 42.');

  await page.getByRole('tab', { name: 'Plan' }).click();
  await page.getByLabel('Rounds').fill('5');
  await page.getByLabel('At a time').fill('2');
  await replay(page);
  await expect(page.getByRole('heading', { name: '5 rounds, 2 at a time: 0 errors' })).toBeVisible();
});

test('server-filesystem: a changed file shows side by side, and can be ignored', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const [first, second] = ['first', 'second'].map((name) => join(sandbox.root, name));
  for (const [folder, port] of [
    [first, 80],
    [second, 443],
  ] as const) {
    mkdirSync(folder);
    writeFileSync(join(folder, 'site.json'), JSON.stringify({ host: 'shop', port }));
  }
  await openPlan(
    page,
    dashboard,
    await recordCall(
      sandbox,
      'read_text_file',
      { path: join(first, 'site.json') },
      npmServer('filesystem', first),
    ),
  );
  await page.getByLabel('New mapping').fill(`${first}=${second}`);
  await page.keyboard.press('Enter');
  await expect(step(page, 'read_text_file')).toContainText(second);
  await replay(page);
  await expect(verdict(page)).toHaveText('Results differ');
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText(
    '$.content[0].text.port80 → 443',
  );
  await expect(page.locator('.monaco-diff-editor .editor.modified')).toContainText('443');
  await expectAccessible(page);

  await page.reload();
  await page.getByRole('button', { name: 'Ignore $.content[0].text.port' }).click();
  await page.getByRole('button', { name: 'Ignore $.structuredContent.content.port' }).click();
  await expect(verdict(page)).toHaveText('No differences');
  await page.getByRole('button', { name: 'Report' }).click();
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'JUnit' }).click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toContain('failures="0"');
});

test('the demo: a new id is volatile unless strict, and the trace serves as a mock', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const note = { orderId: 'ORD-1001', text: 'Fragile' };
  await openPlan(page, dashboard, await recordCall(sandbox, 'add_order_note', note, demoServer));
  await page.getByRole('checkbox', { name: 'add_order_note' }).uncheck();
  await expect(step(page, 'add_order_note')).toContainText('skipped');
  await page.getByRole('checkbox', { name: 'add_order_note' }).check();
  await replay(page);
  await expect(verdict(page)).toHaveText('No differences');
  await step(page, 'add_order_note').click();
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('volatile: generated id');
  await page.getByLabel('Strict').check();
  await expect(verdict(page)).toHaveText('Results differ');

  await page.getByRole('tab', { name: 'Mock' }).click();
  await page.getByRole('button', { name: 'Start the mock' }).click();
  const url = await page.getByText(/^http:\/\/127\.0\.0\.1/).innerText();
  const call = (text: string) =>
    runCli(sandbox, ['call', 'add_order_note', '--args', JSON.stringify({ ...note, text }), url]);
  expect([(await call('Fragile')).code, (await call('Sturdy')).code]).toEqual([0, 1]);
  await expect(page.getByRole('list', { name: 'Misses' })).toContainText('was "Fragile" and is "Sturdy"');
  expect((await fetch(new URL('/mcp', url), { method: 'POST' })).status).toBe(404);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Stop the mock' }).click();
  await expect(page.getByRole('button', { name: 'Start the mock' })).toBeVisible();
});

test("one call's plan brings the step that gives its handle", async ({ page, dashboard }) => {
  const { connection } = await dashboard.connect('notes', stdio(testServer('notes')));
  const { traceId } = connection;
  const call = async (name: string, args: object) => {
    const { seq } = (await dashboard.api('calls.startTool', { serverId: 'notes', name, args })).started;
    const read = async () =>
      (await dashboard.api('calls.get', { traceId, seq })).answer?.result.content[0].text;
    await expect.poll(read).toBeDefined();
    return { seq, ...JSON.parse(await read()) };
  };
  await call('count', {});
  const { id } = await call('create_note', { title: 'Plan' });
  const { seq } = await call('get_note', { id });
  await page.goto(dashboard.urlOf(`/replay?trace=${traceId}&seq=${seq}`));
  await expect(page.getByRole('listbox', { name: 'Steps' }).getByRole('option')).toHaveText([
    /create_note/,
    /get_note.*from \d/,
  ]);
  await replay(page);
  await expect(verdict(page)).toHaveText('No differences');
  await step(page, 'get_note').click();
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText(`in place of ${id}`);
});

test("an imported trace's server starts only after approval, and a long rerun can be stopped", async ({
  page,
  dashboard,
  sandbox,
}) => {
  const file = join(sandbox.root, 'session.jsonl');
  const traceId = await recordCall(sandbox, 'rebuild_index', { seconds: 0.125 }, demoServer);
  writeFileSync(
    file,
    (await runCli(sandbox, ['traces', 'export', traceId])).stdout.replace(
      'seconds\\":0.125',
      'seconds\\":600',
    ),
  );
  await runCli(sandbox, ['traces', 'import', file]);
  const { traces } = await dashboard.api('traces.list');
  await openPlan(page, dashboard, traces[0].id);
  await replay(page);
  await expect(page.getByRole('dialog')).toContainText('main.js demo');
  expect((await dashboard.api('traces.list')).total).toBe(2);
  await page.getByRole('button', { name: 'Approve and connect' }).click();
  await expect(page.getByText('Sending rebuild_index')).toBeVisible();
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(verdict(page)).toHaveText('Inconclusive');
  await expect(step(page, 'rebuild_index')).toContainText('unknown');
});
