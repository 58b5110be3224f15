import { expect, test } from 'vitest';
import { engines } from '@/package.json';
import { runCli } from './support/cli';
import { testSandbox } from './support/per-test';

test('a Node older than the package requires is refused by name', async () => {
  const required = Number(engines.node.replace('>=', ''));
  const older = `${required - 1}.9.0`;
  const disguise = `Object.defineProperty(process.versions,'node',{value:'${older}'})`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${disguise}` };
  const { code, stderr } = await runCli(testSandbox(), ['list', 'demo'], { env });
  expect(code).toBe(2);
  expect(stderr).toContain(`needs Node ${required} or later, and ${process.execPath} is ${older}`);
});
