import { expect, test } from 'vitest';
import { allowLinkAt, startOAuthServer } from '../support/oauth-server';
import { forThisTest, testSandbox } from '../support/per-test';
import { stop, waitForOutput } from '../support/processes';
import { hostOf, recordedTraces, startRecorder } from './support';

test('a proxy signs in for its host, and a bridge then uses and refreshes that sign-in', async () => {
  const sandbox = testSandbox();
  const server = await forThisTest(startOAuthServer());
  const proxy = startRecorder(sandbox, [server.url, '--listen', '0', '--sign-in']);
  const signInAddress = waitForOutput(proxy, /http\S+\/authorize\S+(?=\n)/);
  const url = await waitForOutput(proxy, /http\S+loupe_token\S+(?=\n)/);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'peek' } });
  const answer = fetch(url, { method: 'POST', body });
  await fetch(await allowLinkAt(await signInAddress));
  expect(await (await answer).text()).toContain('peeked');
  await stop(proxy);

  server.expireTokens();
  const host = hostOf(startRecorder(sandbox, [server.url]));
  expect(JSON.stringify(await host.call('peek'))).toContain('peeked');
  await host.hangUp();

  const traces = await recordedTraces(sandbox);
  expect(traces).toMatchObject([{ calls: [{ status: 'ok' }] }, { calls: [{ status: 'ok' }] }]);
  expect(server.secrets.filter((secret) => JSON.stringify(traces).includes(secret))).toEqual([]);
});
