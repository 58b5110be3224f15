import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_CALLS } from '@/lib/relays/report';
import { openDatabase } from '@/prisma-free-db/database';
import { runCli } from '../support/cli';
import { npmServer, stdio, testServer } from '../support/servers';
import { Script, textResult } from '../traces/scripted';
import { expect, expectAccessible, press, test } from './support/fixtures';
import { callDirectly, scriptsOn } from './support/scripts';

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
