import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { type Dashboard, startDashboard } from '../../support/dashboard';
import { createSandbox, type Sandbox } from '../../support/sandbox';

/** The workbench as a user drives it: by role and name. */
export function workbenchOn(page: Page, dashboard: Dashboard) {
  return {
    result: page.getByRole('region', { name: 'Result', exact: true }),
    /** Saves and connects a server, and opens its workbench. Returns the trace's id. */
    async open(name: string, config: unknown): Promise<string> {
      const { connection } = await dashboard.connect(name, config);
      await page.goto(dashboard.urlOf(`/workbench?server=${encodeURIComponent(name)}`));
      return connection.traceId;
    },
    async choose(name: string) {
      await page.getByRole('searchbox', { name: /^Search (tools|resources|prompts)$/ }).fill(name);
      await page
        .getByRole('option')
        .filter({ has: page.getByText(name, { exact: true }) })
        .first()
        .click();
      await expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
    },
    run: () => page.getByRole('button', { name: 'Run', exact: true }).click(),
  };
}

export function press(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true }).click();
}

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`)).toEqual([]);
}

/** Each test has its own sandbox and dashboard, and fails on an uncaught error or a CSP violation in the page. */
export const test = base.extend<{
  sandbox: Sandbox;
  dashboard: Dashboard;
  workbench: ReturnType<typeof workbenchOn>;
}>({
  sandbox: async ({}, use) => {
    const sandbox = createSandbox();
    await use(sandbox);
    sandbox.remove();
  },
  dashboard: async ({ sandbox, page }, use) => {
    const dashboard = await startDashboard(sandbox);
    await use(dashboard);
    // First, or a worker that is still loading would fail for want of its server.
    await page.close();
    await dashboard.stop();
  },
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
  workbench: ({ page, dashboard }, use) => use(workbenchOn(page, dashboard)),
});

export { expect };
