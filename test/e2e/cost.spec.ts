import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { countListing } from '../../lib/cost/count';
import { formatCount } from '../../lib/format';
import {
  STAND_IN_KEY,
  STAND_IN_PREAMBLE,
  standInTokens,
  startAnthropicStandIn,
} from '../cost/anthropic-stand-in';
import { object, prose, text, tool } from '../cost/tools';
import { runCli } from '../support/cli';
import { startDashboard } from '../support/dashboard';
import type { Sandbox } from '../support/sandbox';
import { expect, expectAccessible, test } from './support/fixtures';

const wordy = tool('search_orders', { description: `${prose(2048)}Never refund twice.` });
const bloated = tool('get_order', {
  inputSchema: object({ id: text() }, { $defs: { Unused: object({ a: text() }) } }),
});
const tools = [bloated, wordy, tool('add_note')];

const totalOn = (page: Page) => page.getByRole('group', { name: 'Tokens at the start' }).getByRole('status');
const totalOf = (listed) => formatCount(countListing(listed).total);

/** Lists a server from the command line, which is enough for the screen to know it. */
async function listed(sandbox: Sandbox, listing: unknown) {
  const file = join(sandbox.project, 'listing.json');
  writeFileSync(file, JSON.stringify(listing));
  await runCli(sandbox, [
    'list',
    '--',
    process.execPath,
    join(import.meta.dirname, '../cost/listing-server.mjs'),
    file,
  ]);
}

test('with nothing listed, it offers the demo server and audits it', async ({ page, dashboard }) => {
  await page.goto(dashboard.urlOf('/cost'));
  await page.getByRole('button', { name: 'Connect demo' }).click();
  await expect(page.getByRole('region', { name: 'Huge enums' })).toContainText('export_sales');
  await expect(page.getByText(/An estimate: its measured error/)).toBeVisible();
  await expectAccessible(page);
});

test('the total follows ticks and edits, and the result can be taken away', async ({
  page,
  dashboard,
  sandbox,
}) => {
  await listed(sandbox, { tools });
  await page.goto(dashboard.urlOf('/cost'));
  await expect(totalOn(page)).toHaveText(totalOf(tools));

  await page.getByRole('checkbox', { name: 'Include add_note' }).uncheck();
  await expect(totalOn(page)).toHaveText(totalOf([bloated, wordy]));
  const href = await page.getByRole('link', { name: 'Write rules' }).getAttribute('href');
  expect(JSON.parse(new URL(href, dashboard.origin).searchParams.get('deny'))).toEqual([
    ['listing-server', 'add_note'],
  ]);

  await page.getByRole('rowgroup').press('ArrowDown');
  await page.getByRole('textbox', { name: 'Description' }).fill('Finds orders.');
  const shorter = { ...wordy, description: 'Finds orders.' };
  await expect(totalOn(page)).toHaveText(totalOf([bloated, shorter]));
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Export' }).click();
  const saved = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: /trimmed and fixed/ }).click();
  expect(JSON.parse(readFileSync(await (await saved).path(), 'utf8'))).toEqual({
    tools: [tool('get_order'), shorter],
  });

  await page.getByRole('rowgroup').press('Space');
  await expect(totalOn(page)).toHaveText(totalOf([bloated]));
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect(totalOn(page)).toHaveText(totalOf(tools));
});

test('a host shows what it cuts, and prices and muted rules are remembered', async ({
  page,
  dashboard,
  sandbox,
}) => {
  await listed(sandbox, { tools, instructions: 'Be brief.' });
  await page.goto(dashboard.urlOf('/cost'));
  await page.getByRole('button', { name: 'Mute Unused $defs' }).click();
  await page.getByRole('button', { name: 'Set prices' }).click();
  await page.getByLabel('Input', { exact: true }).fill('1000');
  await page.getByLabel('Requests').fill('1000');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.reload();
  await expect(page.getByRole('group', { name: 'A conversation' })).toContainText(
    `$${countListing(tools).total}.00`,
  );
  await expect(page.getByRole('region', { name: 'Unused $defs' })).toHaveCount(0);

  await page.getByRole('combobox', { name: 'Host', exact: true }).selectOption('Claude Code');
  await page.getByRole('combobox', { name: 'Host version' }).selectOption('Before 2.1.195');
  await expect(page.getByRole('group', { name: 'On demand' })).toBeVisible();
  await page
    .getByRole('region', { name: 'Text that the host cuts' })
    .getByRole('button', { name: 'search_orders' })
    .click();
  await expect(page.getByRole('group', { name: 'Text that is cut' })).toHaveText('Never refund twice.');
  await page.getByRole('tab', { name: 'Instructions' }).click();
  await expect(page.getByRole('group', { name: /^Instructions of/ })).toHaveText('Be brief.');
});

test('a changed listing is compared with the last, and servers add up', async ({
  page,
  dashboard,
  sandbox,
}) => {
  await listed(sandbox, { tools });
  await page.goto(dashboard.urlOf('/cost?tab=changes'));
  await expect(totalOn(page)).toHaveText(totalOf(tools));
  const next = [bloated, tool('add_note', { inputSchema: object({ id: text() }, { required: ['id'] }) })];
  await listed(sandbox, { tools: next });
  await expect(page.getByRole('listitem').filter({ hasText: 'search_orders' })).toContainText('removed');
  await expect(page.getByRole('listitem').filter({ hasText: 'id is now required.' })).toContainText(
    'breaking',
  );

  const demo = (await runCli(sandbox, ['list', '--json', 'demo'])).json().tools;
  await page.goto(dashboard.urlOf('/cost?server=demo'));
  await page.getByRole('button', { name: 'Servers: demo' }).click();
  await page.getByRole('menuitemcheckbox', { name: /listing-server/ }).click();
  await expect(totalOn(page)).toHaveText(totalOf([...demo, ...next]));
});

test('exact counts are fetched on request, with a key that is typed in', async ({ page, sandbox }) => {
  const standIn = await startAnthropicStandIn();
  const dashboard = await startDashboard(sandbox, [], { ANTHROPIC_BASE_URL: standIn.url });
  try {
    await listed(sandbox, { tools });
    await page.goto(dashboard.urlOf('/cost'));
    await page.getByRole('button', { name: 'Count exactly' }).click();
    expect(standIn.requests).toEqual([]);
    await page.getByLabel('Anthropic API key').fill(STAND_IN_KEY);
    await page.getByRole('button', { name: 'Send and count' }).click();
    const exact = tools.reduce((sum, each) => sum + standInTokens(each), STAND_IN_PREAMBLE);
    await expect(totalOn(page)).toHaveText(formatCount(exact));
  } finally {
    await dashboard.stop();
    standIn.close();
  }
});
