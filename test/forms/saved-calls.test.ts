import { expect, onTestFinished, test } from 'vitest';
import { startDashboard } from '../support/dashboard';
import { createSandbox } from '../support/sandbox';
import { demoServer, stdio } from '../support/servers';

test('saved calls are replaced by name, follow a renamed server and survive a restart', async () => {
  const sandbox = createSandbox();
  let dashboard = await startDashboard(sandbox);
  onTestFinished(async () => {
    await dashboard.stop();
    sandbox.remove();
  });
  const config = stdio(demoServer);
  await dashboard.api('servers.save', { name: 'shop', config });
  for (const [name, id] of [
    ['first', 1],
    ['first', 2],
    ['gone', 3],
  ])
    await dashboard.api('forms.save', { serverId: 'shop', tool: 'find', name, args: { id } });
  await dashboard.api('forms.forget', { serverId: 'shop', tool: 'find', name: 'gone' });
  await dashboard.api('servers.save', { name: 'store', config, replacing: 'shop' });

  await dashboard.stop();
  dashboard = await startDashboard(sandbox);
  expect(await dashboard.api('forms.saved', { serverId: 'store', tool: 'find' })).toEqual([
    { name: 'first', argumentsJson: '{"id":2}' },
  ]);
});
