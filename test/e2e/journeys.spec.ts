import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { quoteForShell } from '@/lib/servers/config';
import { hostFiles } from '../hosts/machine';
import { callAsHost } from '../hosts/play-host';
import { cliPath, runCli } from '../support/cli';
import { demoServer, npmServer, testServer } from '../support/servers';
import { expect, expectAccessible, test } from './support/fixtures';

const MAX_TABS = 100;
const line = (words: string[]) => words.map(quoteForShell).join(' ');

/** The only way in which these tests touch the page: with keys. */
function keyboardOn(page: Page) {
  const reach = async (target: Locator) => {
    await expect(target).toBeEnabled();
    for (let tabs = 0; tabs < MAX_TABS; tabs++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab does not reach ${target}.`);
  };
  const press = async (target: Locator, key = 'Enter') => {
    await reach(target);
    await page.keyboard.press(key);
  };
  return {
    press,
    use: (name: string) => press(page.getByRole('button', { name, exact: true })),
    async type(target: Locator, text: string, key: string) {
      await press(target, 'ControlOrMeta+a');
      await page.keyboard.insertText(text);
      await page.keyboard.press(key);
    },
  };
}

test('find out why a server fails to start, fix it, and call a tool', async ({
  page,
  dashboard,
  sandbox,
  workbench,
}) => {
  const keys = keyboardOn(page);
  await page.goto(dashboard.url);
  const misspelt = npmServer('filesystem', `${sandbox.project}x`);
  await keys.type(page.getByRole('textbox', { name: 'Add a server' }), line(misspelt), 'Enter');
  await expect(page.getByRole('alert').filter({ hasText: 'exited with code 1' })).toContainText('projectx');
  await expectAccessible(page);

  await keys.use('Fix the settings');
  await keys.type(
    page.getByRole('textbox', { name: 'Command' }),
    line(npmServer('filesystem', sandbox.project)),
    'Tab',
  );
  await keys.use('Save and connect');
  await expect(page.getByRole('option', { name: /read_file/ }).first()).toBeVisible();
  await keys.type(page.getByRole('searchbox', { name: 'Search tools' }), 'list_allowed_directories', 'Enter');
  await expect(page.getByRole('heading', { name: 'list_allowed_directories' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(workbench.result).toContainText(sandbox.project);
  await expectAccessible(page);
});

test("cut a third of five servers' tokens, and take that to a host's config", async ({
  page,
  dashboard,
  sandbox,
}) => {
  const keys = keyboardOn(page);
  const files = hostFiles(sandbox);
  const servers = Object.entries({
    everything: npmServer('everything'),
    files: npmServer('filesystem', sandbox.project),
    memory: npmServer('memory'),
    notes: testServer('notes'),
    shop: demoServer,
  });
  files.write('~/.claude.json', {
    mcpServers: Object.fromEntries(servers.map(([name, [command, ...args]]) => [name, { command, args }])),
  });
  await page.goto(dashboard.url);
  await expect(page.getByRole('listitem', { name: 'memory' })).toBeVisible();
  await keys.press(page.getByRole('link', { name: 'Cost', exact: true }));
  await keys.use('Connect all 5 servers');
  for (const [name] of servers) {
    await expect(page.getByRole('dialog', { name: `Connect to ${name}?` })).toBeVisible();
    await keys.use('Approve and connect');
  }
  await expect(page.getByRole('button', { name: 'Servers: 5 servers' })).toBeVisible();
  const toolCount = (await dashboard.api('cost.listings')).reduce(
    (sum, listing) => sum + listing.toolCount,
    0,
  );
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', String(toolCount + 1));

  const total = async () =>
    Number(
      (
        await page.getByRole('group', { name: 'Tokens at the start' }).getByRole('status').innerText()
      ).replace(/\D/g, ''),
    );
  const whole = await total();
  let cut = 0;
  for (let left = whole; left > (whole * 2) / 3; left = await total()) {
    await keys.press(page.getByRole('rowgroup'), 'ArrowDown');
    await expect(page.getByRole('row', { selected: true })).toHaveAttribute(
      'aria-rowindex',
      String(++cut + 1),
    );
    await page.keyboard.press('Space');
    await expect.poll(total).toBeLessThan(left);
  }
  await expectAccessible(page);

  await keys.press(page.getByRole('link', { name: 'Write rules' }));
  await keys.use('Write…');
  await expectAccessible(page);
  await keys.use('Make this change');
  await keys.use('Done');
  const { deny } = JSON.parse(files.read('.claude/settings.local.json')).permissions;
  expect(deny).toHaveLength(cut);
  expect(deny).toContain('mcp__shop__export_sales');
});

test("correct a recorded client's failed call, and keep the session as a check", async ({
  page,
  dashboard,
  sandbox,
  workbench,
}) => {
  const keys = keyboardOn(page);
  const server = npmServer('filesystem', sandbox.project);
  const note = hostFiles(sandbox).write('note.txt', 'Ships on Monday');
  const recorder = {
    command: process.execPath,
    args: [cliPath, 'record', '--name', 'files', '--', ...server],
    env: { MCP_LOUPE_HOME: sandbox.data },
  };
  await callAsHost(sandbox, recorder, 'read_text_file', { path: `${note}x` });
  await page.goto(dashboard.url);
  await keys.press(page.getByRole('link', { name: 'Traces', exact: true }));
  await keys.press(page.getByRole('link', { name: /files/ }));
  await expect(page.getByText(/^ENOENT/).first()).toBeVisible();
  await expectAccessible(page);

  await keys.use('Open in the form');
  await keys.use('Save and connect');
  const path = page.getByRole('textbox', { name: 'path' });
  await expect(path).toHaveValue(`${note}x`);
  await keys.type(path, note, 'ControlOrMeta+Enter');
  await expect(workbench.result).toContainText('Ships on Monday');

  await keys.press(page.getByRole('link', { name: 'Open the trace' }));
  await keys.use('Export');
  await expect(page.getByRole('menuitem', { name: /Trace file/ })).toBeFocused();
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  const file = join(sandbox.project, download.suggestedFilename());
  await download.saveAs(file);
  expect(await runCli(sandbox, ['replay', file, '--yes', '--', ...server])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('read_text_file'),
  });
  hostFiles(sandbox).write('note.txt', 'Ships on Friday');
  expect((await runCli(sandbox, ['replay', file, '--yes', '--', ...server])).code).toBe(1);
});
