import { runCli } from '../support/cli';
import { stdio, testServer } from '../support/servers';
import { expect, press, test } from './support/fixtures';

test("a server's markup stays text on every screen", async ({ page, dashboard, workbench }) => {
  const effects: string[] = [];
  page.on('dialog', (dialog) => void effects.push(dialog.message()));
  page.on('request', (request) =>
    request.url().startsWith(dashboard.origin) && !request.url().endsWith('/x')
      ? undefined
      : effects.push(request.url()),
  );
  const expectInert = async (shown: string) => {
    await expect(page.locator('main')).toContainText(shown);
    await expect(page.locator('[data-bait], a[href^="javascript"]')).toHaveCount(0);
  };
  const visitTabs = async () => {
    for (let index = 0; index < (await page.getByRole('tab').count()); index++) {
      await page.getByRole('tab').nth(index).click();
      await expect(page.getByText('Loading…')).toHaveCount(0);
      await expectInert('');
    }
  };

  const traceId = await workbench.open('hostile', stdio(testServer('hostile')));
  await expectInert('instructions <img');
  for (const [tab, name, button, shown] of [
    ['Tools', 'refuse', 'Run', 'error <img'],
    ['Prompts', 'coax', 'Get', 'message <img'],
    ['Resources', 'trap', 'Read', 'contents <img'],
    ['Tools', 'lure', 'Run', 'result <img'],
  ]) {
    await page.getByRole('tab', { name: tab }).click();
    await workbench.choose(name);
    await press(page, button);
    await expectInert(shown);
  }

  for (const [path, shown] of [
    ['/cost?server=hostile', 'tool <img'],
    [`/traces?id=${traceId}`, 'error <img'],
    [`/replay?trace=${traceId}`, 'lure'],
    ['/traces', 'hostile'],
    ['/scripts', 'hostile'],
  ]) {
    await page.goto(dashboard.urlOf(path));
    await expectInert(shown);
    await visitTabs();
  }
  expect(effects).toEqual([]);
});

test('its escape codes, markup and formulas stay text in the terminal and in every export', async ({
  sandbox,
}) => {
  test.slow();
  await runCli(sandbox, ['servers', 'add', 'hostile', '--', ...testServer('hostile')]);
  const output = async (line: string) => {
    const { stdout, stderr } = await runCli(sandbox, line.split(' '));
    expect(stdout + stderr, line).toMatch(/img/);
    // oxlint-disable-next-line no-control-regex
    expect(stdout + stderr, line).not.toMatch(/[\u001b\u0007]/);
    return stdout;
  };
  for (const command of [
    'info',
    'list',
    'list resources',
    'prompt coax',
    'read trap',
    'audit',
    'call lure',
    'call refuse',
  ])
    await output(`${command} hostile`);
  for (const command of [
    'show last',
    'search img',
    'show last --summary',
    'export last',
    'export last --format har',
    'export last --format otlp',
  ])
    await output(`traces ${command}`);
  expect(await output('audit hostile --format csv')).not.toMatch(/(^|,)"?=/m);
  for (const format of ['html', 'markdown'])
    expect(await output(`audit hostile --format ${format}`)).not.toMatch(/(?<!\\)<(img|script)/);
});
