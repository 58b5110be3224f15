import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { spawnCli } from '../support/cli';
import { stop } from '../support/processes';
import { testServer } from '../support/servers';
import { expect, expectAccessible, test } from './support/fixtures';

const path = join(import.meta.dirname, '../files/fixtures/version-1.jsonl');
const traceFile = readFileSync(path, 'utf8');

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(contents)) transfer.items.add(new File([content], name));
    return transfer;
  }, files);
  await expect(async () => {
    await page.dispatchEvent('main', 'dragover', { dataTransfer });
    await expect(page.getByText('Drop to open as a trace')).toBeVisible({ timeout: 500 });
  }).toPass();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

async function exportAs(page: Page, label: RegExp) {
  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: label }).click(),
  ]);
  return { name: download.suggestedFilename(), content: readFileSync(await download.path(), 'utf8') };
}

test('a file dropped on any page opens, and is exported as it was', async ({ page, dashboard }) => {
  await page.goto(dashboard.urlOf('/'));
  await drop(page, { 'shared.jsonl': traceFile });
  await expect(page.getByText('rebuild_index').first()).toBeVisible();
  expect(await exportAs(page, /Trace file/)).toEqual({ name: 'demo.jsonl', content: traceFile });
  expect(JSON.parse((await exportAs(page, /HAR/)).content).log.entries).toHaveLength(4);
  expect((await exportAs(page, /OpenTelemetry/)).content).toContain('4bf92f3577b34da6a3ce929d0e0e4736');
});

test('a torn file and a newer one each say what happened', async ({ page, dashboard }) => {
  await page.goto(dashboard.urlOf('/traces'));
  await drop(page, {
    'torn.jsonl': traceFile.slice(0, -20),
    'newer.jsonl': traceFile.replace('"version":1', '"version":2'),
  });
  const dialog = page.getByRole('dialog', { name: 'Import' });
  await expect(dialog.getByText(/of torn.jsonl is torn/)).toBeVisible();
  await expect(dialog.getByRole('alert')).toContainText('Update Loupe');
  await expectAccessible(page);
  expect((await dashboard.api('traces.list', { offset: 0, limit: 10 })).total).toBe(1);
  await dialog.getByRole('button', { name: 'Open demo' }).click();
  await expect(page.getByText('Cut off').first()).toBeVisible();
});

test('the Import button takes a file', async ({ page, dashboard }) => {
  await page.goto(dashboard.urlOf('/traces'));
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Import' }).press('Enter'),
  ]);
  await chooser.setFiles(path);
  await expect(page.getByRole('textbox', { name: 'Name of the trace' })).toHaveValue('demo');
});

test("a recorder's traffic shows live", async ({ page, dashboard, sandbox }) => {
  await page.goto(dashboard.urlOf('/traces'));
  const recorder = spawnCli(sandbox, ['record', '--name', 'my-agent', '--', ...testServer('load')]);
  try {
    await page.getByText('my-agent').first().click();
    await expect(page.getByRole('textbox', { name: 'Name of the trace' })).toHaveValue('my-agent');
    recorder.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"sent_later"}}\n');
    await expect(page.getByText('sent_later').first()).toBeVisible();
  } finally {
    await stop(recorder);
  }
});
