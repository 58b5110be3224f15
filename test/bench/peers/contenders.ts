import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { repositoryRoot } from '../../support/cli';
import { freePort, waitForOutput } from '../../support/processes';
import type { Sandbox } from '../../support/sandbox';
import { ensurePackage } from '../../support/toolbox';

export const loupeEntry = join(repositoryRoot, 'dist/cli/main.js');
export const inspectorEntry = join(
  ensurePackage('@modelcontextprotocol/inspector', '2.19.0'),
  'clients/launcher/build/index.js',
);
const mcpUseEntry = join(ensurePackage('@mcp-use/inspector', '20.3.10'), 'dist/cli.js');

/** How one product is driven. The server is saved beforehand, under the name `load`. */
export interface Contender {
  prepare(sandbox: Sandbox, serverUrl: string): void;
  launch(sandbox: Sandbox): Promise<{ child: ChildProcess; url: string }>;
  /** The control whose presence makes the page usable. */
  firstControl(page: Page): Locator;
  /** The clicks from there to the tool list, each with the text that it brings. Typing is not timed. */
  connectSteps(page: Page, serverUrl: string): Promise<Array<[Locator, string]>>;
  searchBox(page: Page): Promise<Locator>;
  tool(page: Page, name: string): Locator;
  fill(page: Page, name: string, value: string | true): Promise<void>;
  runButton(page: Page): Locator;
}

const LISTED_TOOL = '_00';

async function start({ env, project }: Sandbox, args: string[], extra = {}) {
  const child = spawn(process.execPath, args, { cwd: project, env: { ...env, ...extra } });
  return { child, url: await waitForOutput(child, /http:\/\/(127\.0\.0\.1|localhost)\S+(?=\n)/) };
}

const loupe: Contender = {
  prepare: ({ env }, url) =>
    void execFileSync(process.execPath, [loupeEntry, 'servers', 'add', 'load', url], {
      env,
      stdio: 'ignore',
    }),
  launch: (sandbox) => start(sandbox, [loupeEntry, '--no-open', '--port', '0']),
  firstControl: (page) => page.locator('[aria-label="Connect load"]'),
  connectSteps: async (page) => [[loupe.firstControl(page), LISTED_TOOL]],
  searchBox: async (page) => page.getByPlaceholder('Search tools'),
  tool: (page, name) => page.getByRole('option').getByText(name, { exact: true }).first(),
  async fill(page, name, value) {
    const field = page.getByRole(value === true ? 'combobox' : 'textbox', { name, exact: true });
    await (value === true ? field.selectOption({ label: 'true' }) : field.fill(value));
  },
  runButton: (page) => page.getByRole('button', { name: 'Run', exact: true }),
};

const inspector: Contender = {
  prepare({ home }, url) {
    mkdirSync(join(home, '.mcp-inspector'));
    writeFileSync(
      join(home, '.mcp-inspector/mcp.json'),
      JSON.stringify({ mcpServers: { load: { type: 'streamable-http', url } } }),
    );
  },
  launch: (sandbox) => start(sandbox, [inspectorEntry], { MCP_AUTO_OPEN_ENABLED: 'false' }),
  firstControl: (page) => page.locator('label:has([role="switch"])').first(),
  connectSteps: async (page) => [
    [inspector.firstControl(page), 'Tools'],
    [page.getByText('Tools', { exact: true }).first(), LISTED_TOOL],
  ],
  searchBox: async (page) => page.getByPlaceholder('Search tools...'),
  tool: (page, name) => page.getByRole('button', { name, exact: true }),
  fill: (page, name, value) =>
    value === true
      ? page.getByRole('checkbox', { name }).check()
      : page.getByRole('textbox', { name }).fill(value),
  runButton: (page) => page.getByRole('button', { name: 'Execute Tool' }),
};

const mcpUse: Contender = {
  prepare() {},
  launch: async (sandbox) =>
    start(sandbox, [mcpUseEntry, '--port', String(await freePort()), '--no-open'], {
      MCP_USE_ANONYMIZED_TELEMETRY: 'false',
    }),
  firstControl: (page) => page.getByTestId('connection-form-connect-button'),
  async connectSteps(page, serverUrl) {
    // Its backdrop is drawn in software here, which would count against it.
    await page.getByRole('button', { name: 'Pause animation' }).click();
    await page.getByRole('textbox').nth(1).fill(serverUrl);
    return [
      [mcpUse.firstControl(page), 'load'],
      [page.getByRole('heading', { name: 'load', exact: true }), LISTED_TOOL],
    ];
  },
  async searchBox(page) {
    await page.locator('main button').first().click();
    return page.locator('main input').first();
  },
  tool: (page, name) => page.getByRole('heading', { name, exact: true }).first(),
  async fill(page, name, value) {
    const field = page.locator(`main [id="${name}"]`);
    await (value === true ? field.click({ force: true }) : field.fill(value));
  },
  runButton: (page) => page.getByRole('button', { name: /Execute/ }).first(),
};

export const CONTENDERS = { loupe, Inspector: inspector, 'mcp-use': mcpUse };
