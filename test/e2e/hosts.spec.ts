import type { Page } from '@playwright/test';
import { fixture, hostFiles } from '../hosts/machine';
import { callAsHost } from '../hosts/play-host';
import { demoServer, npmServer } from '../support/servers';
import { expect, expectAccessible, test } from './support/fixtures';

const entryOf = ([command, ...args]: string[]) => ({ command, args });
const click = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
const openView = (page: Page, name: string) => page.getByRole('tab', { name }).click();

async function makeTheChange(page: Page, shown: string) {
  await expect(page.getByRole('dialog')).toContainText(shown);
  await click(page, 'Make this change');
  await click(page, 'Done');
}

test("a discovered server is wrapped, and a real host's call shows in its trace", async ({
  page,
  sandbox,
  dashboard,
}) => {
  const files = hostFiles(sandbox);
  await page.goto(dashboard.urlOf('/hosts'));
  await expect(page.getByText('No agent has a server for this folder')).toBeVisible();

  // Written while the page is open: the files are the source.
  files.write('.mcp.json', { mcpServers: { everything: entryOf(npmServer('everything')) } });
  await expect(page.getByRole('option', { name: /everything.*pending/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Record' })).toBeDisabled();
  files.write('~/.claude.json', { projects: { [sandbox.project]: { hasTrustDialogAccepted: true } } });
  files.write('.claude/settings.local.json', { enabledMcpjsonServers: ['everything'] });
  const before = [files.read('.mcp.json'), files.read('~/.claude.json')];

  await click(page, 'Record');
  await makeTheChange(page, 'mcp-loupe.mjs');
  const entry = JSON.parse(files.read('~/.claude.json')).projects[sandbox.project].mcpServers.everything;
  await callAsHost(sandbox, entry, 'echo', { message: 'from a real host' });

  await page
    .getByRole('region', { name: 'Definition', exact: true })
    .getByRole('link', { name: 'Traces' })
    .click();
  await expect(page.getByRole('region', { name: 'Hosts' })).toBeHidden();
  await page.getByText('everything', { exact: true }).first().click();
  await page.getByRole('option', { name: /echo/ }).click();
  await expect(page.getByText('Echo: from a real host').first()).toBeVisible();

  await page.goto(dashboard.urlOf('/hosts'));
  await click(page, 'Stop recording');
  await makeTheChange(page, 'mcp-loupe.mjs');
  expect([files.read('.mcp.json'), files.read('~/.claude.json')]).toEqual(before);
});

test('one approval lists a server, and chosen rules change its verdicts and its cost', async ({
  page,
  sandbox,
  dashboard,
}) => {
  const files = hostFiles(sandbox);
  files.write('~/.claude.json', { mcpServers: { shop: entryOf(demoServer) } });
  files.write('~/.claude/settings.json', { env: { ENABLE_TOOL_SEARCH: 'false' } });
  await page.goto(dashboard.url);
  await expect(page.getByRole('listitem', { name: 'shop' })).toContainText('Claude Code · user');

  await page.goto(dashboard.urlOf('/hosts?view=cost'));
  await click(page, 'Connect to list its tools: shop');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /approve/i })
    .click();
  const headline = page.getByText(/^at least [\d,]+ tokens$/);
  const tokens = async () => Number((await headline.textContent())?.replace(/\D/g, ''));
  const before = await tokens();
  await expectAccessible(page);

  const deny = encodeURIComponent(JSON.stringify([['shop', 'refund_order']]));
  await page.goto(dashboard.urlOf(`/hosts?view=rules&deny=${deny}`));
  await page.getByRole('radiogroup', { name: 'get_order' }).getByRole('radio', { name: 'allow' }).check();
  await expect(page.getByRole('group', { name: 'Written rules' })).toContainText(
    /mcp__shop__get_order[^]*mcp__shop__refund_order/,
  );
  await expectAccessible(page);
  await click(page, 'Write…');
  await makeTheChange(page, 'settings.local.json');

  await openView(page, 'Permissions');
  await expect(page.getByRole('option', { name: /get_order.*allow/ })).toBeVisible();
  await page.getByRole('option', { name: /refund_order.*hidden/ }).click();
  await expect(page.getByRole('region', { name: 'Explanation' })).toContainText(
    '.claude/settings.local.json:7',
  );
  await expectAccessible(page);
  await openView(page, 'Total cost');
  await expect.poll(tokens).toBeLessThan(before);
});

test('the samples are explained, checked and exported, and a transcript is imported', async ({
  page,
  sandbox,
  dashboard,
}) => {
  const files = hostFiles(sandbox);
  files.placeSamples();
  const transcript = fixture('transcripts/claude-code.jsonl').replaceAll(
    '"/home/dev/src/shop"',
    JSON.stringify(sandbox.project),
  );
  files.write(`~/.claude/projects/${sandbox.project.replace(/[^A-Za-z\d]/g, '-')}/session.jsonl`, transcript);
  await page.goto(dashboard.urlOf('/hosts'));

  await page.getByRole('listbox', { name: 'Definitions' }).press('ArrowDown');
  await expect(page.getByRole('region', { name: 'Definition', exact: true })).toContainText(
    'The local definition of "orders" wins',
  );
  await expectAccessible(page);
  await page.getByRole('option', { name: /^stock Gemini/ }).click();
  await click(page, 'Export');
  await openView(page, 'Codex');
  await expect(page.getByRole('dialog')).toContainText('bearer_token_env_var = "STOCK_TOKEN"');
  await expect(page.locator('body')).not.toContainText('example-token');
  await page.keyboard.press('Escape');

  await openView(page, 'Checks');
  await expect(page.getByRole('listitem').filter({ hasText: 'has a "url" but no "type"' })).toContainText(
    '.mcp.json:22',
  );
  await expectAccessible(page);

  await openView(page, 'Transcripts');
  await click(page, /^Import 5e551011/);
  await expect(page.getByRole('status').filter({ hasText: '5 responses' })).toContainText(
    '350 output tokens',
  );
  await expectAccessible(page);
  await page.getByRole('link', { name: 'orders · 2 calls' }).click();
  await expect(page.getByRole('option', { name: /add_note/ })).toBeVisible();
  await expect(page.getByText(/reconstructed/i).first()).toBeVisible();
});
