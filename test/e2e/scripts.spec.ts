import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { MAX_CALLS } from '@/lib/relays/report';
import { openDatabase } from '@/prisma-free-db/database';
import { ledgerAt } from '../scripts/support';
import { runCli } from '../support/cli';
import type { Dashboard } from '../support/dashboard';
import type { Sandbox } from '../support/sandbox';
import { npmServer, stdio, testServer } from '../support/servers';
import { Script, textResult } from '../traces/scripted';
import { expect, expectAccessible, press, test } from './support/fixtures';

function scriptsOn(page: Page) {
  const result = page.getByRole('region', { name: 'Result' });
  const input = page.getByRole('textbox', { name: 'Script source' });
  return {
    result,
    input,
    code: page.locator('.view-lines'),
    status: result.getByRole('status').first(),
    calls: result.getByRole('option'),
    errors: page.getByRole('list', { name: 'Errors' }),
    consent: page.getByRole('dialog', { name: 'Allow this call?' }),
    allow: (tool: string) => page.getByRole('checkbox', { name: `Allow ${tool}` }).check(),
    async write(source: string) {
      await input.focus();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.insertText(source);
    },
    /** What a model would see, as a share of what direct calls cost. */
    async seenShare() {
      const figure = async (name: string) =>
        Number(
          (await result.getByRole('group', { name }).innerText()).match(/\d[\d,]*/)![0].replaceAll(',', ''),
        );
      return (await figure('A model would see')) / (await figure('Direct calls'));
    },
  };
}

async function openOnLedger(page: Page, dashboard: Dashboard, sandbox: Sandbox) {
  const ledger = ledgerAt(sandbox.root);
  await dashboard.connect('crm', stdio(testServer('ledger'), { env: { LEDGER: ledger.path } }));
  await page.goto(dashboard.urlOf('/scripts'));
  await expect(page.getByRole('checkbox', { name: 'Allow peek' })).toBeVisible();
  return ledger;
}

/** Calls a tool as an agent would, and gives its text. */
async function callDirectly(dashboard: Dashboard, serverId: string, name: string, args: object) {
  const { started } = await dashboard.api('calls.startTool', { serverId, name, args });
  const stored = () => dashboard.api('calls.get', { traceId: started.traceId, seq: started.seq });
  await expect.poll(async () => (await stored()).call.status).toBe('ok');
  return (await stored()).answer.result.content[0].text as string;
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

test("the direct route's trace shows its relays, flags a changed copy, and compares designs", async ({
  page,
  dashboard,
}) => {
  const { connection } = await dashboard.api('servers.connect', { id: 'demo' });
  await dashboard.api('listings.items', { serverId: 'demo', traceId: connection.traceId, kind: 'tools' });
  const notes = await callDirectly(dashboard, 'demo', 'read_document', { documentId: 'sales-call' });
  await callDirectly(dashboard, 'demo', 'replace_lead_notes', { leadId: 'LEAD-1', notes });
  await page.goto(dashboard.urlOf(`/traces?id=${connection.traceId}`));
  const writes = page.getByRole('option').filter({ hasText: 'replace_lead_notes' });
  await expect(writes.last()).toContainText(/([\d,]{5,}) read, \1 written/);

  const changed = notes.replace('200. Sales went', '200. Sales never went');
  await callDirectly(dashboard, 'demo', 'replace_lead_notes', { leadId: 'LEAD-2', notes: changed });
  await expect(writes.last()).toContainText('Differs');
  await writes.last().click();
  const notice = page.getByRole('group', { name: 'Relayed data' });
  await expect(notice.locator('mark')).toHaveText([/^went/, /^never went/]);
  await expectAccessible(page);
  await notice.getByRole('button', { name: 'read_document' }).click();
  await expect(page.getByRole('option', { selected: true })).toContainText('sales-call');

  await page.getByRole('tab', { name: 'Code mode 2' }).click();
  await expect(page.getByRole('rowheader')).toHaveText([
    'All definitions up front',
    'Deferred loading',
    'Code mode',
  ]);
  await expect(page.getByRole('row', { name: 'Code mode' })).toContainText(/9\d% less/);
  await expect(page.getByRole('region', { name: 'Assumptions' })).toContainText('An estimate');
  await expectAccessible(page);
});

test('a relay from server-filesystem to server-memory turns into a script that does the same', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const { code, status, allow, seenShare } = scriptsOn(page);
  const [path, memoryFile] = [join(sandbox.project, 'long.txt'), join(sandbox.root, 'memory.jsonl')];
  const documentOf = (word: string) =>
    Array.from({ length: 2000 }, (_, n) => `${word} ${n}: "café" 日本 ${n * 7919}`).join('\n');
  writeFileSync(path, documentOf('Old'));
  await dashboard.connect('files', stdio(npmServer('filesystem', sandbox.project)));
  const { connection } = await dashboard.connect(
    'memory',
    stdio(npmServer('memory'), { env: { MEMORY_FILE_PATH: memoryFile } }),
  );
  const observations = [await callDirectly(dashboard, 'files', 'read_text_file', { path })];
  await callDirectly(dashboard, 'memory', 'create_entities', {
    entities: [{ name: 'doc', entityType: 'file', observations }],
  });
  await page.goto(dashboard.urlOf(`/traces?id=${connection.traceId}`));
  await expect(page.getByRole('option').filter({ hasText: 'From files' })).toContainText('create_entities');

  await page.getByRole('link', { name: 'Turn into a script' }).click();
  await expect(code).toContainText('observations: [textFile.content]');
  writeFileSync(path, documentOf('New'));
  writeFileSync(memoryFile, '');
  await allow('every listed tool of files');
  await allow('every listed tool of memory');
  await press(page, 'Run');
  await expect(status).toContainText('Finished 2 calls: 2 confirmed');
  expect(JSON.parse(readFileSync(memoryFile, 'utf8')).observations).toEqual([documentOf('New')]);
  expect(await seenShare()).toBeLessThan(0.02);
});

test('a very long trace is searched for relays only on request, and says how far', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const script = new Script(openDatabase(join(sandbox.data, 'loupe.db'))).open();
  const notes = Array.from({ length: 100 }, (_, n) => `point ${n * 7919}`).join(', ');
  for (let id = 1; id <= MAX_CALLS + 10; id++) {
    script.client({
      id,
      method: 'tools/call',
      params: { name: 'step', arguments: id === 2 ? { notes } : {} },
    });
    script.server({ id, result: textResult(id === 1 ? notes : 'ok') });
  }
  script.end();
  script.store.close();
  const asked: string[] = [];
  page.on('request', (request) => request.url().includes('/api/relays.') && asked.push(request.url()));
  await page.goto(dashboard.urlOf(`/traces?id=${script.id}`));
  await page.getByRole('tab', { name: 'Summary' }).click();
  await expect(page.getByRole('group', { name: 'Summary' })).toContainText('5,010');
  expect(asked).toEqual([]);
  await page.getByRole('tab', { name: 'Code mode' }).click();
  await expect(page.getByRole('group', { name: 'Code mode' })).toContainText(
    'Only 5,000 calls could be read',
  );
  await expect(page.getByRole('listbox', { name: 'Relays' })).toContainText('Exact copy');
});

test('a recorded server that Loupe does not know is reviewed before its script runs', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const { status, allow } = scriptsOn(page);
  await runCli(sandbox, ['call', 'peek', '--', ...testServer('ledger')]);
  const [{ id }] = (await runCli(sandbox, ['traces', 'list', '--json'])).json().traces;
  await page.goto(dashboard.urlOf(`/scripts?from=${id}`));
  await page.getByRole('button', { name: 'Add the server' }).click();
  await page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click();
  await allow('peek');
  await press(page, 'Run');
  await expect(status).toContainText('Finished 1 call: 1 confirmed');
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
