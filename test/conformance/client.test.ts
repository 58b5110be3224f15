import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { BUNDLE_OPTIONS } from '@/cli/packaging/build-cli';
import { createSandbox } from '../support/sandbox';
import { cacheFolder } from '../support/toolbox';
import { runHarness } from './harness';

// Two folders deep, like dist/cli, so that it finds the workers.
const outdir = join(cacheFolder, 'driver');

beforeAll(async () => {
  await build({ ...BUNDLE_OPTIONS, entryPoints: [join(import.meta.dirname, 'driver.ts')], outdir });
});

async function runClientSuite(...args: string[]) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  return runHarness(sandbox, [
    'client',
    '--command',
    `${process.execPath} ${outdir}/driver.js`,
    '--timeout',
    '600000',
    ...args,
  ]);
}

test.each([
  ['--requirements', '2026-07-28', 32],
  ['--requirements', '2025-11-25', 18],
  ['--suite', 'backcompat', 2],
])('the client suite passes with %s %s', async (option, value, scored) => {
  const { code, output } = await runClientSuite(option, value);
  const [summary, unscored = ''] = output
    .slice(output.indexOf('SUMMARY'), output.indexOf('Starting scenario', output.indexOf('SUMMARY')))
    .split('Not scored');
  const scenarios = [...summary.matchAll(/^([✓✗]) (\S+):/gm)].filter(
    ([, , name]) => !unscored.includes(` ${name} `),
  );
  expect(
    scenarios.filter(([, mark]) => mark !== '✓').map(([line]) => line),
    output,
  ).toEqual([]);
  expect([scenarios.length, code]).toEqual([scored, 0]);
});
