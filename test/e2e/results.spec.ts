import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { npmServer, stdio } from '../support/servers';
import { expect, expectAccessible } from './support/fixtures';
import { test } from './support/scripted';

const text = (value: string) => ({ type: 'text', text: value });
const answering = (name: string, ...results: object[]) => ({
  name,
  replies: results.map((result) => ({ result })),
});
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).first().click();
const find = (page: Page, term: string) => page.getByRole('searchbox', { name: /json.path/ }).fill(term);

async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await download.path(), 'utf8');
}

test('each kind of content is shown, and none of it is fetched or run', async ({
  page,
  workbench,
  scripted,
}) => {
  const foreign: string[] = [];
  page.on('request', (request) => request.url().includes('example.com') && foreign.push(request.url()));
  const picture = Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><!--${' '.repeat(30_000)}--></svg>`,
  );
  const wave = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==';
  const content = [
    text('## Stock\n\n<b>raw</b> ![chart](https://example.com/c.png) [bad](javascript:void(0))'),
    text('{"serial":9223372036854775001}'),
    { type: 'image', mimeType: 'image/svg+xml', data: picture.toString('base64') },
    { type: 'image', mimeType: 'image/png', data: 'bm90IGEgUE5H' },
    { type: 'audio', mimeType: 'audio/wav', data: wave },
    { type: 'resource_link', uri: 'javascript:void(0)', name: 'Trap' },
    {
      type: 'resource',
      resource: { uri: 'depot://note.txt', mimeType: 'text/plain', text: 'Embedded note' },
    },
  ];
  await scripted.open([answering('mixed', { content })]);
  await workbench.run();

  const { result } = workbench;
  await expect(result.getByRole('heading', { name: 'Stock' })).toBeVisible();
  for (const shown of [
    '<b>raw</b>',
    'serial: 9223372036854775001',
    '40 × 30',
    'cannot read this image',
    'Embedded note',
    /≈ [\d,]+ tokens/,
  ])
    await expect(result).toContainText(shown);
  await expect(result.locator('audio')).toHaveJSProperty('error', null);
  await expect(result.locator('[data-block] a')).toHaveText(['[image: chart]']);
  expect(foreign).toEqual([]);
  await expectAccessible(page);
});

test('structured content is shown, and checked against the output schema', async ({
  workbench,
  scripted,
}) => {
  const outputSchema = { type: 'object', properties: { stock: { type: 'integer' } } };
  const results = [12, 'many'].map((stock) => ({ content: [], structuredContent: { stock } }));
  await scripted.open([{ ...answering('stock', ...results), outputSchema }]);
  await workbench.run();
  await expect(workbench.result.getByRole('status').first()).toContainText('OK');
  await expect(workbench.result).toContainText('stock: 12');
  await expect(workbench.result).toContainText('fits the output schema');
  await workbench.run();
  await expect(workbench.result).toContainText('/stock: Must be a whole number.');
  expect(scripted.received()).toEqual(['{}', '{}']);
});

test('a tool error, a protocol error and a timeout are told apart', async ({ page, workbench, scripted }) => {
  const replies = [
    { result: { content: [text('Out of crates')], isError: true } },
    { error: { code: -32602, message: 'No such bin' } },
    null,
  ];
  await scripted.open([{ name: 'pack', replies }], { timeoutMs: 3000 });
  for (const words of [
    /Tool error.*Out of crates/,
    /Protocol error.*No such bin \(-32602\)/,
    /Timed out.*outcome is unknown/,
  ]) {
    await workbench.run();
    await expect(workbench.result).toContainText(words);
  }
  await expectAccessible(page);
});

test('two runs are compared, and one is laid out in three forms', async ({ page, workbench, scripted }) => {
  const results = [1, 2].map((left) => ({ content: [text(JSON.stringify({ bin: 'a', left }))] }));
  await scripted.open([answering('count.bins', ...results)]);
  for (const left of [1, 2]) {
    await workbench.run();
    await expect(workbench.result).toContainText(`left: ${left}`);
  }
  await press(page, 'Compare with the call before');
  await expect(workbench.result).toContainText(/Arguments\s*the same/);
  await expect(workbench.result).toContainText(/−\s+"left": 1\+\s+"left": 2/);
  await press(page, 'Close the comparison');

  await press(page, 'Three forms');
  await expect(page.getByRole('group', { name: 'The model would write' })).toContainText(
    '"name": "mcp__depot__count_bins"',
  );
  await expect(page.getByRole('group', { name: 'The client sent' })).toContainText('"method": "tools/call"');
  await expect(page.getByRole('group', { name: 'The server answered' })).toContainText('left\\":2');
  await expectAccessible(page);
});

test('10 MB of text and of JSON scroll, search and download, and only windows reach the page', async ({
  page,
  workbench,
  scripted,
}) => {
  const lines = Array.from({ length: 200_000 }, (_, index) => `Line ${index + 1} `.padEnd(50, '.')).join(
    '\n',
  );
  const rows = JSON.stringify(
    Array.from({ length: 200_000 }, (_, id) => ({ id, name: `row ${id}`, tags: ['alpha', 'beta'] })),
  );
  await scripted.open([
    answering('flood', { content: [text(rows)] }),
    answering('tome', { content: [text(lines)] }),
  ]);
  const sizes: number[] = [];
  page.on(
    'response',
    (response) =>
      response.url().includes('/api/') && sizes.push(Number(response.headers()['content-length'] ?? 0)),
  );
  const rowsShown = workbench.result.getByRole('group', { name: 'Text' });
  const scrollToEnd = () => rowsShown.evaluate((list) => list.scrollTo(0, list.scrollHeight));

  await workbench.run();
  await expect(rowsShown).toContainText('0: {id: 0, name: "row 0"');
  await scrollToEnd();
  await expect(rowsShown).toContainText('"row 199999"');
  await find(page, '$[?@.id == 123456].name');
  await expect(page.getByRole('option', { name: /\$\[123456\]\.name/ })).toBeVisible();
  await expect(rowsShown).toContainText('123456: id: 123456name: "row 123456"');
  expect(JSON.parse(await downloaded(page, 'Save the matches'))).toEqual(['row 123456']);
  expect((await downloaded(page, 'Download')) === rows).toBe(true);

  await workbench.choose('tome');
  await workbench.run();
  await expect(rowsShown).toContainText('Line 1 ');
  await scrollToEnd();
  await expect(rowsShown).toContainText('Line 200000');
  await find(page, 'line 77777 ');
  await expect(rowsShown.locator('mark')).toHaveText('Line 77777');
  expect(Math.max(...sizes)).toBeLessThan(100_000);
});

test("a real server's image, structured content and links", async ({ page, workbench }) => {
  await workbench.open('everything', stdio(npmServer('everything')));
  const runExample = async (name: string) => {
    await workbench.choose(name);
    await press(page, 'Example');
    await expect(page.getByRole('group', { name: 'Preview' })).not.toHaveText('{}');
    await workbench.run();
  };
  await runExample('get-structured-content');
  await expect(workbench.result).toContainText('fits the output schema');
  await runExample('get-resource-links');
  await press(page, 'Read');
  await expect(
    workbench.result
      .getByRole('group', { name: 'Resource' })
      .or(workbench.result.locator('[data-block=binary]')),
  ).toBeVisible();
  await workbench.choose('get-tiny-image');
  await workbench.run();
  await expect(workbench.result).toContainText('20 × 20');
});

test('a credential is masked in a large result too', async ({ page, workbench, scripted }) => {
  const secret = 'depot-4f9a1c7e2b';
  const log = `Signed in with ${secret}\n${'One more line of the log\n'.repeat(20_000)}`;
  await scripted.open([answering('log', { content: [text(log)] })], { env: { DEPOT_TOKEN: secret } });
  await workbench.run();
  await expect(workbench.result).toContainText('Signed in with {{masked:DEPOT_TOKEN}}');
  expect(await page.content()).not.toContain(secret);
});

test('a call that needs a visit first links to the page, if it is one', async ({ workbench, scripted }) => {
  const elicitations = ['https://example.com/consent?step=1', 'javascript:void(0)'].map((url) => ({
    mode: 'url',
    url,
    message: 'Connect your account',
  }));
  const error = { code: -32042, message: 'Consent is needed', data: { elicitations } };
  await scripted.open([{ name: 'pay', replies: [{ error }] }]);
  await workbench.run();
  await expect(workbench.result.locator('[data-block=link]')).toContainText([
    'Connect your account',
    'javascript:void(0)',
  ]);
  await expect(workbench.result.locator('[data-block] a')).toHaveAttribute('href', elicitations[0].url);
  await expect(workbench.result.getByRole('button', { name: 'Read' })).toHaveCount(0);
});
