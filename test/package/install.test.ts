import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../support/browser';
import { repositoryRoot } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { stop, waitForOutput } from '../support/processes';
import type { Sandbox } from '../support/sandbox';
import { installEnv } from '../support/toolbox';

function pack(sandbox: Sandbox) {
  const folder = join(sandbox.root, 'packed');
  mkdirSync(folder);
  execFileSync('npm', ['pack', '--loglevel=error', '--pack-destination', folder], {
    cwd: repositoryRoot,
    env: installEnv,
  });
  return join(folder, readdirSync(folder)[0]);
}

/** Installs outside the checkout, and returns the environment in which `mcp-loupe` is that copy. */
function install({ project, env }: Sandbox, source: string) {
  const PATH = [join(project, 'node_modules/.bin'), env.PATH].join(delimiter);
  writeFileSync(join(project, 'package.json'), '{}');
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', source], {
    cwd: project,
    env: installEnv,
  });
  return { ...env, PATH };
}

const CASES: Array<[string, (sandbox: Sandbox) => string]> = [
  ['the tarball', pack],
  ['a git URL', () => `git+${pathToFileURL(repositoryRoot)}`],
];

test.each(CASES)('%s installs, and runs the CLI and the dashboard', async (_name, sourceFor) => {
  const sandbox = testSandbox();
  const options = { cwd: sandbox.project, env: install(sandbox, sourceFor(sandbox)) };
  const loupe = (...args: string[]) =>
    execFileSync('mcp-loupe', args, { ...options, encoding: 'utf8', stdio: 'pipe' });
  expect(loupe('call', 'get_order', '--args', '{"orderId":"ORD-1002"}', 'demo')).toContain('Ring light');
  expect(JSON.parse(loupe('replay', 'last', '--yes', '--json'))).toBeTypeOf('object');
  expect(JSON.parse(loupe('audit', 'demo', '--json')).tokens.total).toBeGreaterThan(1000);
  writeFileSync(
    join(sandbox.project, 'stage.ts'),
    'return await servers.demo.getLead({ leadId: "LEAD-2" });',
  );
  expect(loupe('run', 'stage.ts', '--server', 'demo', '--yes')).toContain('qualified');

  const dashboard = spawn('mcp-loupe', ['--no-open', '--port', '0'], options);
  const browser = await chromium.launch(launchOptions());
  onTestFinished(async () => void (await Promise.all([browser.close(), stop(dashboard)])));
  const page = await browser.newPage();
  await page.goto(await waitForOutput(dashboard, /http:\S+(?=\n)/));
  await page.getByRole('button', { name: 'Connect the demo server' }).click();
  await page.getByRole('option', { name: /list_documents/ }).click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect
    .poll(() => page.getByRole('region', { name: 'Result', exact: true }).innerText())
    .toContain('sales-call');
});
