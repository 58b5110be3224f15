import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../recorder/support';
import { testSandbox } from '../support/per-test';
import type { Sandbox } from '../support/sandbox';
import { startHttpDemo, startHttpEverything } from '../support/servers';
import { runHarness } from './harness';

/** Each check of each scenario, as `scenario: check STATUS`. */
async function outcomes(sandbox: Sandbox, url: string, revision: string) {
  const folder = mkdtempSync(join(sandbox.project, 'results-'));
  await runHarness(sandbox, ['server', '--url', url, '--requirements', revision, '--output-dir', folder]);
  return readdirSync(folder)
    .flatMap((run) => {
      const checks: Array<{ id: string; status: string }> = JSON.parse(
        readFileSync(join(folder, run, 'checks.json'), 'utf8'),
      );
      return checks.map(({ id, status }) => `${run.replace(/-\d{4}-\d\d-\d\dT.*/, '')}: ${id} ${status}`);
    })
    .sort();
}

const SERVERS = {
  demo: (sandbox: Sandbox) => startHttpDemo(sandbox),
  everything: (sandbox: Sandbox) => startHttpEverything(sandbox, 'streamableHttp'),
};

// The suite expects tools that these servers lack, so some checks fail. What counts is that the same ones do.
test.each([
  ['demo', '2026-07-28'],
  ['demo', '2025-11-25'],
  ['everything', '2025-11-25'],
] as const)('the %s server has the same outcomes for %s through the proxy', async (name, revision) => {
  const sandbox = testSandbox();
  const server = await SERVERS[name](sandbox);
  onTestFinished(server.stop);
  const proxy = await startProxy(sandbox, server.url);
  const direct = await outcomes(sandbox, server.url, revision);
  const passed = direct.filter((outcome) => outcome.endsWith('SUCCESS')).length;
  console.log(`${name}, ${revision}: ${direct.length} checks, of which ${passed} pass directly`);
  expect(passed).toBeGreaterThan(10);
  // server-everything takes any Host header, and the proxy never does.
  const expected = direct.map((outcome) => outcome.replace(/(rebinding-rejected) FAILURE$/, '$1 SUCCESS'));
  expect(await outcomes(sandbox, proxy.url, revision)).toEqual(expected);
});
