import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { openDatabase } from '@/prisma-free-db/database';
import { runCli } from '../support/cli';
import type { Sandbox } from '../support/sandbox';
import { demoServer, startHttpDemo, stdio, testServer } from '../support/servers';
import { Script, textResult } from '../traces/scripted';
import { DEMO_STEPS, runSession } from '../traces/sessions';
import { expect, expectAccessible, test } from './support/fixtures';

function inspectorOn(page: Page) {
  const list = page.getByRole('listbox', { name: 'Messages' });
  return {
    list,
    rows: list.getByRole('option'),
    selected: list.getByRole('option', { selected: true }),
    details: page.getByRole('region', { name: 'Details' }),
    filter: page.getByRole('searchbox', { name: 'Filter' }),
    tab: (name: string) => page.getByRole('tab', { name }).click(),
    press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
  };
}

function scripted(sandbox: Sandbox, name: string, write: (script: Script) => void) {
  const script = new Script(openDatabase(join(sandbox.data, 'loupe.db')), name).open();
  write(script);
  script.end();
  script.store.close();
  return script.id;
}

test('a trace opens on its failure, and can be filtered, unfolded and summed up', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const server = await startHttpDemo(sandbox);
  const id = await runSession(dashboard, 'shop', { transport: 'http', url: server.url }, DEMO_STEPS).finally(
    server.stop,
  );
  const { list, rows, selected, details, filter, tab, press } = inspectorOn(page);
  await page.goto(dashboard.urlOf(`/traces?id=${id}`));
  await expect(selected).toContainText('ORD-9999');
  await expect(details.getByRole('group', { name: 'Request' })).toContainText('ORD-9999');
  await expect(details).toContainText(/about \d+ tokens/);
  await expectAccessible(page);
  await details.getByRole('button', { name: 'Raw' }).first().click();
  await expect(details).toContainText('"arguments":{"orderId":"ORD-9999"}');
  await tab('HTTP');
  await expect(details).toContainText('Mcp-Name');

  await list.press('ArrowUp');
  await expect(selected).toContainText('rebuild_index');
  await list.press('ArrowRight');
  await expect(rows.filter({ hasText: '3 of 20' }).first()).toBeVisible();
  await list.press('ArrowLeft');

  await filter.fill('订单');
  await expect(rows).toHaveText([/add_order_note/]);
  await filter.fill('tool:get_order -is:error');
  await expect(rows).toHaveText([/ORD-1001/]);
  await page.reload();
  await expect(rows).toHaveText([/ORD-1001/]);
  await press('Highlight matches, and hide nothing');
  await expect(rows.filter({ hasText: 'Match:' })).toHaveText([/ORD-1001/]);
  await expect(rows.filter({ hasText: 'ORD-9999' })).toBeVisible();
  await press('Highlight matches, and hide nothing');
  await filter.fill('is:wrong');
  await expect(page.getByText('Cannot read is:wrong')).toBeVisible();

  await tab('Summary');
  await expect(page.getByRole('row', { name: /^get_order 2 1 / })).toBeVisible();
  await expect(page.getByRole('group', { name: 'Tools never called' })).toContainText('refund_order');
  await expect(page.getByRole('region', { name: "Over a host's limit" })).toContainText('read_document');
  await expectAccessible(page);
  await press('export_sales');
  await expect(rows).toHaveText([/export_sales/]);
});

test('a broken rule marks its message, and the checks lead to it', async ({ page, dashboard, sandbox }) => {
  const id = scripted(sandbox, 'sloppy', (script) => {
    script.call('picture', {}, { content: [{ type: 'image', mimeType: 'image/png', data: '<b>no</b>' }] });
    script.call('echo', {}, 'fine');
  });
  const { rows, details, tab } = inspectorOn(page);
  await page.goto(dashboard.urlOf(`/traces?id=${id}`));
  await expect(rows.filter({ hasText: 'schema' })).toHaveText([/picture/]);
  await tab('Checks 1');
  await page.getByRole('button', { name: /Event 5/ }).click();
  await expect(details).toContainText('MUST schema');
  await expect(details).toContainText('<b>no</b>');
  await expectAccessible(page);
});

test('a long trace is drawn a window at a time, wherever the user goes', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const id = scripted(sandbox, 'long', (script) => {
    for (let n = 0; n < 20_000; n++)
      script.call('count', { n }, textResult(`number ${n}.`, { isError: n % 15_000 === 4321 }));
  });
  const { list, rows, selected, filter, press } = inspectorOn(page);
  await page.goto(dashboard.urlOf(`/traces?id=${id}`));
  await expect(selected).toContainText('number 4321.');
  await expect(selected).toBeInViewport();
  await press('Next failure');
  await expect(selected).toContainText('number 19321.');
  await list.press('End');
  await expect(selected).toContainText('n: 19999');
  expect(await rows.count()).toBeLessThan(60);

  const strip = (await page.getByRole('img', { name: 'Time strip' }).boundingBox())!;
  await page.mouse.move(strip.x + strip.width / 2, strip.y + 30);
  await page.mouse.down();
  await page.mouse.move(strip.x + strip.width * 0.75, strip.y + 30);
  await page.mouse.up();
  await expect(filter).toHaveValue(/^at>(19\.9|20)\S* at<(29\.9|30)/);
  await expect(rows.first()).toContainText(/n: (99|100)\d\d/);
  await filter.fill('"number 17777."');
  await expect(rows).toHaveText([/number 17777/]);
});

test('playback shows how things stood, step by step and by itself', async ({ page, dashboard, sandbox }) => {
  const id = scripted(sandbox, 'build', (script) => {
    script.ask('tools/list', {}, { tools: [{ name: 'compile', inputSchema: { type: 'object' } }] });
    script.client({ id: 1, method: 'tools/call', params: { name: 'compile', _meta: { progressToken: 1 } } });
    script.server({ method: 'notifications/progress', params: { progressToken: 1, progress: 1, total: 4 } });
    script.wait(3_600_000);
    script.server({ id: 1, result: textResult('all built') });
  });
  const { press } = inspectorOn(page);
  const moment = page.getByRole('region', { name: 'At this moment' });
  await page.goto(dashboard.urlOf(`/traces?id=${id}`));
  await press('Play back');
  await expect(moment).toContainText('Not listed yet');
  await page.getByRole('slider', { name: 'Position' }).fill('6');
  await expect(moment.getByRole('group', { name: 'Listed tools' })).toHaveText('compile');
  await press('Step forward');
  await expect(moment.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '25');
  await expect(moment).not.toContainText('all built');
  await expectAccessible(page);
  await press('Play');
  await expect(moment).toContainText('all built');
  await expect(moment).toContainText('Nothing is running');
  await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
});

test('traces are searched together, named, starred, deleted and pruned', async ({
  page,
  dashboard,
  sandbox,
}) => {
  await page.goto(dashboard.urlOf('/traces'));
  await expect(page.getByText('No traces yet')).toBeVisible();
  for (const name of ['one', 'two', 'three'])
    scripted(sandbox, name, (script) => script.call('say', {}, `${name} 您的订单`));
  const { details, press } = inspectorOn(page);
  const listed = page.getByRole('group', { name: 'Traces' }).getByRole('link');
  await expect(listed).toHaveCount(3);
  await expectAccessible(page);

  await page.getByRole('searchbox').fill('订单 -three');
  await expect(page.getByText('2 matches in 2 traces')).toBeVisible();
  await page.getByRole('link', { name: /two 您的订单/ }).click();
  await expect(details).toContainText('two 您的订单');
  await press('Star two');
  await page.getByRole('textbox', { name: 'Name of the trace' }).fill('keeper');
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'All traces' }).click();

  await press('Delete one');
  await press('Delete');
  await expect(listed).toHaveText([/three/, /keeper/]);
  await press('Free space');
  await page.getByRole('combobox', { name: 'Delete' }).selectOption('All traces');
  await page.getByRole('button', { name: /^Delete 1 trace/ }).click();
  await press('Done');
  await expect(listed).toHaveText([/keeper/]);
});

test('a recorded call is copied, and opens in the form once its server has been reviewed', async ({
  page,
  dashboard,
  sandbox,
  context,
}) => {
  await runCli(sandbox, [
    'call',
    'get_order',
    '--args',
    '{"orderId":"ORD-1003"}',
    '--',
    ...demoServer,
    '--modern-only',
  ]);
  const [{ id }] = (await dashboard.api('traces.list')).traces;
  const { press } = inspectorOn(page);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(dashboard.urlOf(`/traces?id=${id}`));
  await expect(page.getByRole('link', { name: 'Rerun this call' })).toHaveAttribute(
    'href',
    /^\/replay\?trace=\w+&seq=\d+$/,
  );
  await press('Copy');
  await page.getByRole('menuitem', { name: 'As an mcp-loupe command' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/call get_order .*ORD-1003/s);

  await press('Open in the form');
  await expect(page.getByRole('dialog').locator('textarea').first()).toHaveValue(/demo --modern-only$/);
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /connect/i })
    .click();
  await expect(
    page.getByRole('textbox', { name: /^orderId/ }).or(page.getByRole('combobox', { name: /^orderId/ })),
  ).toHaveValue('ORD-1003');
});

test('the panel under the workbench follows a flood, and a crash', async ({ page, dashboard, workbench }) => {
  await workbench.open('load', stdio(testServer('load')));
  const panel = page.getByRole('region', { name: 'Live trace' });
  const rows = panel.getByRole('option');
  const start = (name: string, args: object) =>
    dashboard.api('calls.startTool', { serverId: 'load', name, args });
  for (let n = 0; n < 15; n++) await start('echo', { message: `hello ${n}` });
  await start('flood', { count: 20_000 });
  await expect(rows.last()).toContainText(/flood.*20,001.*OK/);
  await expect(rows.last()).toBeInViewport();
  await rows.filter({ hasText: 'hello 14' }).click();
  await expect(panel.getByRole('group', { name: 'Response' })).toContainText('hello 14');
  await start('crash', {});
  await expect(rows.filter({ hasText: /^exit.*Code 1/ })).toBeInViewport();
});
