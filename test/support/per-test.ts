import { onTestFinished } from 'vitest';
import { createSandbox } from './sandbox';

export function testSandbox() {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  return sandbox;
}

/** Stops a server or a dashboard when the test ends. */
export async function forThisTest<Running extends { stop: () => unknown }>(starting: Promise<Running>) {
  const running = await starting;
  onTestFinished(async () => void (await running.stop()));
  return running;
}
