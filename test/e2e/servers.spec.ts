import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { quoteForShell } from '@/lib/servers/config';
import { startDashboard } from '../support/dashboard';
import { demoServer, npmServer, startHttpDemo, stdio, testServer } from '../support/servers';
import { databaseBytes, storedTrace } from '../support/stored';
import { expect, expectAccessible, press, test } from './support/fixtures';

const line = (words: string[]) => words.map(quoteForShell).join(' ');
const openServers = (page: Page) => page.getByRole('link', { name: 'Servers' }).click();

async function paste(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Add a server' }).fill(text);
  await page.keyboard.press('Enter');
}

test('a newcomer connects the demo in one click, and calls a tool', async ({
  page,
  dashboard,
  workbench,
  sandbox,
}) => {
  const response = await page.goto(dashboard.url);
  expect(response?.headers()['content-security-policy']).toMatch(
    /script-src 'self' 'sha256-[^;]*';.*frame-ancestors 'none'/,
  );
  await expect(page.getByRole('button', { name: 'Connect the demo server' })).toBeVisible();
  expect(page.url()).toBe(`${dashboard.origin}/`);
  await expectAccessible(page);
  await press(page, 'Connect the demo server');

  await expect(page.getByText('2026-07-28 over stdio')).toBeVisible();
  await expect(page.getByText(/≈ [\d,]+ tokens in all/)).toBeVisible();
  await expect(page.getByTitle(/About \d+ tokens, with a description of 51 characters/)).toBeVisible();
  await expectAccessible(page);
  await workbench.choose('get_order');
  await page.getByRole('textbox', { name: 'orderId' }).fill('ORD-1002');
  await workbench.run();
  await expect(workbench.result).toContainText('Ring light');

  const { trace } = storedTrace(sandbox);
  await page.reload();
  await expect(workbench.result).toContainText('Ring light');
  expect((await dashboard.api('servers.get', { id: 'demo' })).connection).toMatchObject({
    state: 'connected',
    traceId: trace.id,
  });
});

test('without the token, the page shows how to get in and nothing else', async ({ page, dashboard }) => {
  await page.goto(dashboard.origin);
  await expect(page.getByText('Open Loupe from the address that it printed')).toBeVisible();
  await page.goto(dashboard.url);
  await expect(page.getByRole('heading', { name: 'Servers' })).toBeVisible();
});

test('servers are added, kept side by side, edited and removed', async ({
  page,
  dashboard,
  workbench,
  sandbox,
}) => {
  writeFileSync(join(sandbox.project, 'note.txt'), 'left on the bench');
  const shop = await startHttpDemo(sandbox);
  await page.goto(dashboard.url);
  await paste(page, line(npmServer('filesystem', sandbox.project)));
  await workbench.choose('read_text_file');
  await page.getByRole('textbox', { name: 'path' }).fill(join(sandbox.project, 'note.txt'));
  await workbench.run();
  await expect(workbench.result).toContainText('left on the bench');

  await openServers(page);
  await paste(page, `claude mcp add --transport http shop ${shop.url} --header "X-Api-Key: key-of-the-shop"`);
  await expect(page.getByText('2026-07-28 over Streamable HTTP')).toBeVisible();
  await openServers(page);
  await expect(page.getByRole('listitem', { name: 'filesystem' })).toContainText(
    /Connected.*2025-11-25.*tools.*tokens/,
  );
  await expect(page.getByRole('listitem', { name: 'shop' })).toContainText('Connected');

  await press(page, 'Edit shop');
  await expect(page.getByRole('textbox', { name: 'Headers' })).toHaveValue('X-Api-Key: {{masked:X-Api-Key}}');
  await page.getByRole('textbox', { name: 'Name' }).fill('old shop');
  await page.getByText('Protocol, timeouts and capabilities').click();
  await page.getByRole('combobox', { name: 'Revision' }).selectOption('2025-06-18');
  await expectAccessible(page);
  await press(page, 'Save and connect');
  await expect(page.getByRole('listitem', { name: 'old shop' })).toContainText(/Connected.*2025-06-18/);
  expect(databaseBytes(sandbox)).not.toContain('key-of-the-shop');

  await press(page, 'Remove old shop');
  await press(page, 'Remove');
  await expect(page.getByRole('listitem', { name: 'old shop' })).toBeHidden();
  await shop.stop();
});

test('quoted arguments reach the server whole, after a reload too', async ({
  page,
  dashboard,
  workbench,
}) => {
  await page.goto(dashboard.url);
  await paste(page, `${line(testServer('awkward', 'noisy'))} --dir "two words/data"`);
  await press(page, 'Disconnect');
  await page.reload();
  await press(page, 'Connect');
  await workbench.choose('argv');
  await workbench.run();
  await expect(workbench.result).toContainText(/0: "--dir"\s*1: "two words\/data"/);

  await workbench.choose('grow');
  await workbench.run();
  await expect(page.getByRole('option', { name: /grown/ })).toBeVisible();
});

test('a long call shows its progress, on any screen, and can be cancelled', async ({
  page,
  workbench,
  sandbox,
}) => {
  await workbench.open('shop', stdio(demoServer));
  await workbench.choose('rebuild_index');
  await page.getByRole('textbox', { name: 'seconds' }).fill('40');
  await workbench.run();
  await expect(workbench.result.getByRole('progressbar')).toHaveAttribute('aria-valuenow', /^[1-9]/);
  await openServers(page);
  await page.getByRole('button', { name: /Activity.*1 active/ }).click();
  await expect(page.getByRole('dialog', { name: 'Activity' })).toContainText(/Shard \d+ of 20/);
  await press(page, 'Cancel');
  await expect(page.getByText('Nothing is running')).toBeVisible();
  await expect.poll(() => storedTrace(sandbox).calls.at(-1)?.status).toBe('cancelled');
});

test("a crash shows the server's last words, which outlive a restart", async ({
  page,
  dashboard,
  workbench,
  sandbox,
}) => {
  const traceId = await workbench.open('load', stdio(testServer('load')));
  await workbench.choose('crash');
  await workbench.run();
  await expect(page.getByRole('alert').filter({ hasText: 'exited with code 1' })).toContainText(
    'FATAL: crashed on purpose',
  );
  await expect(workbench.result).toContainText('The outcome is unknown');
  await press(page, 'Connect again');
  await expect(page.getByRole('status').getByText('Connected')).toBeVisible();

  await dashboard.stop('SIGKILL');
  await expect(page.getByText('Loupe has stopped')).toBeVisible();
  const restarted = await startDashboard(sandbox);
  await page.goto(restarted.urlOf(`/traces?id=${traceId}`));
  await expect(page.getByText('FATAL: crashed on purpose').first()).toBeVisible();
  await restarted.stop();
});

test('a TARGET on the command line opens connected', async ({ page, sandbox }) => {
  const dashboard = await startDashboard(sandbox, ['--', ...testServer('sdk1')]);
  await page.goto(dashboard.url);
  await expect(page.getByRole('option', { name: /greet/ })).toBeVisible();
  await dashboard.stop();
});

test('ten tabs all follow the same connection', async ({ context, dashboard }) => {
  await dashboard.connect('shop', stdio(demoServer));
  const tabs = [];
  for (let count = 0; count < 10; count++) {
    tabs.push(await context.newPage());
    await tabs[count].goto(dashboard.url);
  }
  await press(tabs[9], 'Disconnect shop');
  for (const tab of tabs)
    await expect(tab.getByRole('listitem', { name: 'shop' })).toContainText('Not connected');
});
