import type { Page } from '@playwright/test';
import { ledgerAt } from '../scripts/support';
import { runCli } from '../support/cli';
import type { Dashboard } from '../support/dashboard';
import type { Sandbox } from '../support/sandbox';
import { stdio, testServer } from '../support/servers';
import { expect, expectAccessible, press, test } from './support/fixtures';
import { callDirectly, scriptsOn } from './support/scripts';

async function openOnLedger(page: Page, dashboard: Dashboard, sandbox: Sandbox) {
  const ledger = ledgerAt(sandbox.root);
  await dashboard.connect('crm', stdio(testServer('ledger'), { env: { LEDGER: ledger.path } }));
  await page.goto(dashboard.urlOf('/scripts'));
  await expect(page.getByRole('checkbox', { name: 'Allow peek' })).toBeVisible();
  return ledger;
}

test("the example copies the demo's long document exactly, with under 2% seen", async ({
  page,
  dashboard,
}) => {
  const { result, status, calls, consent, allow, seenShare, code, write } = scriptsOn(page);
  await page.goto(dashboard.urlOf('/scripts'));
  await expect(code).toContainText('replaceLeadNotes');
  await allow('read_document');
  await expect(page.getByText('No errors')).toBeVisible();
  await expectAccessible(page);
  await press(page, 'Run');
  await expect(consent.getByRole('group', { name: 'Arguments' })).toContainText('LEAD-1');
  await expectAccessible(page);
  await press(page, 'Allow once');
  await expect(status).toContainText('Finished 2 calls: 2 confirmed');
  expect(await seenShare()).toBeLessThan(0.02);
  await expectAccessible(page);
  const lead = await callDirectly(dashboard, 'demo', 'get_lead', { leadId: 'LEAD-1' });
  const document = await callDirectly(dashboard, 'demo', 'read_document', { documentId: 'sales-call' });
  expect(JSON.parse(lead).notes).toBe(document);

  await calls.last().click();
  await page.reload();
  await expect(result.getByRole('group', { name: 'Call', exact: true })).toContainText('Call 2 · line 4');
  await expect(result.getByRole('group', { name: 'Return value' })).toContainText(
    `${document.length} characters`,
  );
  await write('return 1;');
  await page.getByRole('link', { name: 'See its messages' }).click();
  await expect(page.getByRole('option', { selected: true })).toContainText('replace_lead_notes');
  await page.getByRole('link', { name: 'Open the script' }).click();
  await expect(status).toContainText('Finished');
  await expect(code).toContainText('replaceLeadNotes');
});

test("the editor completes and checks with the live server's types", async ({ page, dashboard, sandbox }) => {
  const { result, errors, code, write, input } = scriptsOn(page);
  const ledger = await openOnLedger(page, dashboard, sandbox);
  await expect(async () => {
    await write('return await servers.crm.writeN');
    await page.keyboard.press('Control+Space');
    await expect(page.locator('.suggest-widget')).toContainText('writeNote', { timeout: 3000 });
  }).toPass();
  await page.keyboard.press('Enter');
  await expect(code).toContainText('servers.crm.writeNote');

  await write('await servers.crm.peek();\nawait servers.crm.writeNote({ text: 5 });');
  await expect(errors).toContainText("Line 2 Type 'number' is not assignable to type 'string'");
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(result.getByRole('alert')).toContainText('Type error at line 2');
  await expectAccessible(page);
  await write('const a = 1;\n\nconst = 2;');
  await expect(errors).toContainText('Line 3');
  await page.keyboard.press('Escape');
  await expect(input).not.toBeFocused();
  expect(ledger.names()).toEqual([]);

  await write('return ');
  await page.getByRole('button', { name: 'Insert a call of write_note' }).click();
  await expect(code).toHaveText('return await servers.crm.writeNote({ text: "" })');
  await expect(page.getByText('No errors')).toBeVisible();
});

test('a refused call is not sent, and a question outlives a reload', async ({ page, dashboard, sandbox }) => {
  const { status, calls, consent, write } = scriptsOn(page);
  const ledger = await openOnLedger(page, dashboard, sandbox);
  await write('await server.peek(); await server.peek(); await server.writeNote({ text: "<b>a</b>" });');
  await press(page, 'Run');
  await press(page, 'Allow for this run');
  await expect(consent).toContainText('write_note');
  // The end of a double click that was meant for the question before.
  await consent.getByRole('button', { name: 'Allow once' }).dispatchEvent('click', { detail: 2 });
  await page.reload();
  await expect(consent).toContainText('<b>a</b>');
  await page.keyboard.press('Escape');
  await expect(status).toContainText('Failed 3 calls: 2 confirmed, 1 failed');
  await expect(calls.last()).toContainText('is not allowed');
  expect(ledger.names()).toEqual(['peek', 'peek']);
});

test('calls show as they are made, and a stopped run says which is in doubt', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const { result, calls, allow, write } = scriptsOn(page);
  const ledger = await openOnLedger(page, dashboard, sandbox);
  await allow('every listed tool of crm');
  await write(
    'console.log("began"); await server.peek(); await server.refuse().catch(() => {}); await server.hang();',
  );
  await press(page, 'Run');
  await expect(calls).toHaveText([/confirmed.*peek/, /failed.*locked/, /running.*hang/]);
  await expect(result.getByRole('group', { name: 'Logs' })).toHaveText('began');
  await expect.poll(ledger.names).toContain('hang');
  await press(page, 'Stop');
  await expect(calls).toHaveText([/confirmed/, /failed/, /unknown.*may have had its effect/]);
  await expect(result.getByRole('alert')).toContainText('Check before you run it again');
});

test('a runaway script ends at its limit, and the dashboard answers meanwhile', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const { result, status, write } = scriptsOn(page);
  await openOnLedger(page, dashboard, sandbox);
  const setLimit = async (label: string, value: string) => {
    await press(page, 'Limits');
    await page.getByLabel(label).fill(value);
    await press(page, 'Apply');
  };
  await setLimit('Time (seconds)', '3600');
  await write('console.log("looping"); while (true) {}');
  await press(page, 'Run');
  await expect(result.getByRole('group', { name: 'Logs' })).toHaveText('looping');
  expect(await callDirectly(dashboard, 'crm', 'peek', {})).toBe('seen');
  await page.getByRole('tab', { name: 'Runs' }).click();
  await expect(page.getByRole('navigation', { name: 'Runs' })).toContainText('Running');
  await page.keyboard.press('ControlOrMeta+.');
  await expect(status).toContainText('Stopped');

  await setLimit('Memory (MB)', '20');
  for (const [source, message] of [
    ['const all = []; for (;;) all.push("x".repeat(1e6) + all.length);', 'memory limit of 20 MB'],
    ['await new Promise(() => {});', 'never settles'],
  ]) {
    await write(source);
    await press(page, 'Run');
    await expect(result.getByRole('alert')).toContainText(message);
  }
  await setLimit('Time (seconds)', '0.5');
  await write('for (;;) {}');
  await press(page, 'Run');
  await expect(result.getByRole('alert')).toContainText('time limit of 0.5 s');
});

test('a draft survives a reload, and a saved script runs from a terminal', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const { code, write } = scriptsOn(page);
  await openOnLedger(page, dashboard, sandbox);
  await write('return await servers.crm.peek(); // 日本語');
  await page.reload();
  await expect(code).toContainText('日本語');
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByLabel('Name').fill('look');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/script=look/);
  await expect(page.getByRole('heading', { name: 'look' })).toBeVisible();

  await write('return "edited " + await servers.crm.peek();');
  const runSaved = async () => (await runCli(sandbox, ['run', 'look', '--yes'])).stdout;
  expect(await runSaved()).toBe('seen\n');
  await press(page, 'Save');
  await expect(page.getByText('Draft', { exact: true })).toBeHidden();
  expect(await runSaved()).toBe('edited seen\n');

  await page.getByRole('tab', { name: 'Runs' }).click();
  await page.getByRole('navigation', { name: 'Runs' }).getByRole('link').last().click();
  await expect(code).toContainText('日本語');
  await expect(page.getByRole('group', { name: 'Return value' })).toHaveText('seen');
  await page.getByRole('tab', { name: 'Scripts' }).click();
  await page.getByRole('link', { name: /^look/ }).click();
  await expect(code).toContainText('edited');
  await press(page, 'More');
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await press(page, 'Delete');
  await expect(page.getByText('None yet.')).toBeVisible();
  await page.goto(dashboard.urlOf('/scripts?script=look'));
  await expect(page.getByText('There is no saved script named look.')).toBeVisible();
});

test('a server that does not start says why', async ({ page, dashboard }) => {
  const config = stdio([process.execPath, '-e', 'console.error("no database"); process.exit(3)']);
  await dashboard.api('servers.save', { name: 'broken', config });
  await page.goto(dashboard.urlOf('/scripts'));
  await press(page, 'Add a server');
  await page.getByRole('menuitem', { name: 'broken' }).click();
  await expect(page.getByRole('region', { name: 'Library' }).getByRole('alert')).toContainText('no database');
  await expect(page.getByText('Types are checked once')).toBeVisible();
  await press(page, 'Take broken out of the script');
  await expect(page.getByText('No errors')).toBeVisible();
});

test("a server's text stays text in the tool list, the editor and the result", async ({
  page,
  dashboard,
}) => {
  const { result, code, write } = scriptsOn(page);
  await dashboard.connect('hostile', stdio(testServer('hostile')));
  await page.goto(dashboard.urlOf('/scripts'));
  await page.getByRole('checkbox', { name: 'Allow every listed tool' }).check();
  await write('console.log(await server.lure({})); await server.refuse({});');
  await press(page, 'Run');
  await expect(result.getByRole('group', { name: 'Logs' })).toContainText('<img');
  await expect(result.getByRole('alert')).toContainText('<img');
  await expect(async () => {
    await page.mouse.move(0, 0);
    await code.getByText('lure').hover();
    await expect(page.locator('.monaco-hover:visible')).toContainText('![i]', { timeout: 3000 });
  }).toPass();
  await expect(page.locator('[data-bait], .monaco-hover img')).toHaveCount(0);
});
