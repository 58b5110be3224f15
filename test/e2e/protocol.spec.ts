import type { Page } from '@playwright/test';
import { serveWebSocket } from '../support/http-servers';
import { startOAuthServer } from '../support/oauth-server';
import { npmServer, startHttpDemo, startHttpEverything, stdio, testServer } from '../support/servers';
import { storedTrace } from '../support/stored';
import { expect, expectAccessible, press, test } from './support/fixtures';

const type = (page: Page, name: string, text: string) =>
  page.getByRole('textbox', { name, exact: true }).fill(text);
const openTab = (page: Page, name: RegExp) => page.getByRole('tab', { name }).click();

for (const transport of ['stdio', 'streamableHttp', 'sse'] as const)
  test(`every feature of server-everything works over ${transport}`, async ({ page, workbench, sandbox }) => {
    test.slow();
    const remote = transport === 'stdio' ? undefined : await startHttpEverything(sandbox, transport);
    const roots = [sandbox.project];
    const traceId = await workbench.open(
      'everything',
      remote ? { transport: 'http', url: remote.url, roots } : stdio(npmServer('everything'), { roots }),
    );
    const { result } = workbench;
    const question = page.getByRole('region', { name: 'Question from everything' });
    const run = async (tool: string, fields: Record<string, string> = {}) => {
      await workbench.choose(tool);
      for (const [name, text] of Object.entries(fields)) await type(page, name, text);
      await workbench.run();
    };

    await test.step('identity and log level', async () => {
      const overview = page.getByRole('region', { name: 'Overview' });
      await expect(overview).toContainText(
        { stdio: 'over stdio', streamableHttp: 'over Streamable HTTP', sse: 'over HTTP+SSE' }[transport],
      );
      await expect(overview).toContainText('Logging: use stderr or OpenTelemetry');
      await page.getByRole('combobox', { name: 'Log level' }).selectOption('debug');
      await expect(page.getByRole('combobox', { name: 'Log level' })).toHaveValue('debug');
      await run('toggle-simulated-logging');
      await expect
        .poll(() =>
          storedTrace(sandbox, traceId).events.some(({ method }) => method === 'notifications/message'),
        )
        .toBe(true);
    });

    await test.step('tools, progress and roots', async () => {
      await run('get-sum', { a: '2', b: '40' });
      await expect(result).toContainText('42');
      await run('get-tiny-image');
      await expect(result.locator('img')).toBeVisible();
      await run('trigger-long-running-operation', { duration: '3', steps: '6' });
      await expect(result.getByRole('progressbar')).toHaveAttribute('aria-valuenow', /^[1-9]/);
      await expect(result).toContainText('completed');
      await run('get-roots-list');
      await expect(result).toContainText(`file://${sandbox.project}`);
    });

    await test.step('sampling and both kinds of elicitation', async () => {
      await run('trigger-sampling-request', { prompt: 'Name a lens' });
      await expect(question).toContainText('Name a lens');
      await type(page, 'Reply as the model', 'Fresnel');
      await press(page, 'Send reply');
      await expect(result).toContainText('Fresnel');

      await run('trigger-elicitation-request');
      await question.getByRole('textbox', { name: 'name', exact: true }).fill('Tester');
      await press(page, 'Accept');
      await expect(result).toContainText('Tester');

      await run('trigger-url-elicitation', { url: 'https://example.com/pay?order=7' });
      await expect(question.getByRole('link', { name: 'Open example.com' })).toHaveAttribute(
        'href',
        'https://example.com/pay?order=7',
      );
      await press(page, 'Decline');
      await expect(result).toContainText(/decline/i);
    });

    await test.step('a 2025 task', async () => {
      await run('simulate-research-query', { topic: 'optics' });
      await expect(result.getByRole('list', { name: 'Status history' })).toContainText('working');
      await expect(result).toContainText('Research Report');
    });

    await test.step('resources, subscriptions, templates and live lists', async () => {
      await run('gzip-file-as-resource', { name: 'fresh.gz', data: 'data:text/plain,hello' });
      await expect(result).toContainText('fresh.gz');
      await openTab(page, /Resources/);
      await workbench.choose('fresh.gz');
      await workbench.choose('features.md');
      await press(page, 'Read');
      await expect(result).toContainText('Features');
      await press(page, 'Subscribe');
      await expect(page.getByText('No update yet')).toBeVisible();
      await openTab(page, /Tools/);
      await run('toggle-subscriber-updates');
      await openTab(page, /Resources/);
      await workbench.choose('features.md');
      await expect(page.getByText(/Updated \d+ time/)).toBeVisible();
      await workbench.choose('Dynamic Text Resource');
      await type(page, 'resourceId', '7');
      await press(page, 'Read');
      await expect(result).toContainText('Resource 7');
    });

    await test.step('prompts with completion, and the console', async () => {
      await openTab(page, /Prompts/);
      await workbench.choose('completable-prompt');
      await type(page, 'department', 'Eng');
      await page.getByRole('option', { name: 'Engineering' }).click();
      await type(page, 'name', 'Tester');
      await press(page, 'Get');
      await expect(result).toContainText(/Tester.*Engineering/);
      await press(page, 'Console');
      await type(page, 'Message', '{"method": "no/such-method"}');
      await press(page, 'Send');
      await expect(result).toContainText('-32601');
    });
    await remote?.stop();
  });

test('a 2026-only server asks in rounds, while a task runs beside it', async ({
  page,
  workbench,
  sandbox,
}) => {
  const shop = await startHttpDemo(sandbox, '--modern-only');
  const traceId = await workbench.open('shop', { transport: 'http', url: shop.url });
  await expect(page.getByText('io.modelcontextprotocol/tasks', { exact: true })).toBeVisible();
  await workbench.choose('export_sales');
  await type(page, 'seconds', '500');
  await workbench.run();
  await expect(workbench.result).toContainText('Reading orders');

  await workbench.choose('cancel_order');
  await type(page, 'orderId', 'ORD-1003');
  await workbench.run();
  await expect(page.getByText('Why is ORD-1003 being cancelled?')).toBeVisible();
  await page.reload();
  await press(page, 'Accept');
  await expect(page.getByRole('combobox', { name: 'reason' })).toHaveAttribute('aria-invalid', 'true');
  await expectAccessible(page);
  await page.getByRole('combobox', { name: 'reason' }).selectOption({ label: 'too slow' });
  await press(page, 'Accept');
  await expect(workbench.result).toContainText('ORD-1003 is cancelled: too slow.');

  await workbench.choose('export_sales');
  await press(page, 'Cancel');
  await expect(workbench.result).toContainText('Cancelled');
  const calls = storedTrace(sandbox, traceId).calls.filter(({ method }) => method === 'tools/call');
  expect(calls).toMatchObject([
    { name: 'export_sales', status: 'cancelled' },
    { name: 'cancel_order', status: 'ok', rounds: 2 },
  ]);
  await shop.stop();
});

test('a server on SDK 1.x works over stdio and WebSocket', async ({ page, workbench, sandbox }) => {
  const socket = await serveWebSocket(sandbox, testServer('sdk1'));
  for (const config of [stdio(testServer('sdk1')), { transport: 'ws', url: socket.url }]) {
    await workbench.open(config.transport, config);
    await workbench.choose('greet');
    await type(page, 'who', config.transport);
    await workbench.run();
    await expect(workbench.result).toContainText(`Hello, ${config.transport}`);
  }
  socket.stop();
});

test('a malformed tool is marked, and the others work', async ({ page, workbench }) => {
  await workbench.open('odd', stdio(testServer('awkward', 'malformed')));
  await expect(page.getByRole('option', { name: /tick.*lacks "type": "object"/ })).toBeVisible();
  await workbench.choose('tock');
  await workbench.run();
  await expect(workbench.result).toContainText('tocked');
});

test('a whole sign-in, and signing out', async ({ page, context, dashboard, workbench }) => {
  const server = await startOAuthServer();
  await page.goto(dashboard.url);
  await type(page, 'Add a server', server.url);
  await press(page, 'Add');
  const [tab] = await Promise.all([
    context.waitForEvent('page'),
    page.getByRole('link', { name: /Sign in at 127\.0\.0\.1/ }).click(),
  ]);
  await tab.getByRole('link', { name: 'Allow' }).click();
  await expect(tab.getByText('You can close this tab')).toBeVisible();

  await expect(page.getByText('Dynamic client registration')).toBeVisible();
  await workbench.choose('peek');
  await workbench.run();
  await expect(workbench.result).toContainText('peeked');

  await press(page, 'Overview');
  await press(page, 'Sign out');
  await press(page, 'Connect');
  await expect(page.getByText('Needs sign-in')).toBeVisible();
  server.stop();
});
