import { expect, test } from 'vitest';
import { EXPORT_FORMATS } from '@/lib/traces/files/export-formats';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import type { Sandbox } from '../support/sandbox';
import {
  everyStoredByte,
  hostOf,
  recordedTraces,
  replyWith,
  script,
  scriptedServer,
  startProxy,
  startRecorder,
} from './support';

async function expectNowhere(sandbox: Sandbox, secret: RegExp) {
  const [{ id, events }] = await recordedTraces(sandbox);
  expect(events.some(({ masked }) => masked?.length)).toBe(true);
  expect(everyStoredByte(sandbox)).not.toMatch(secret);
  for (const { rawBase64 = '' } of events)
    expect(Buffer.from(rawBase64, 'base64').toString()).not.toMatch(secret);
  for (const format of EXPORT_FORMATS) {
    const payloads = format === 'otlp' ? ['--with-payloads'] : [];
    const { stdout } = await runCli(sandbox, ['traces', 'export', id, '--format', format, ...payloads]);
    expect(stdout).toContain('{{masked:');
    expect(stdout).not.toMatch(secret);
  }
}

test("a command's secrets reach the host, and neither the store nor an export", async () => {
  const sandbox = testSandbox();
  const leaky = script(`process.stdin.on('data', () => {
    const all = JSON.stringify([process.argv, process.env.DEPOT_API_KEY, process.env.DATABASE_URL]);
    process.stderr.write(Buffer.concat([Buffer.from([255]), Buffer.from(process.env.DEPOT_API_KEY + '\\n')]));
    console.log(JSON.stringify({ id: 1, result: { content: [{ type: 'text', text: all }], isError: true } }));
  })`);
  const env = { DEPOT_API_KEY: 'planted-"clé"-1', DATABASE_URL: 'postgres://me:planted-password@db/shop' };
  const host = hostOf(startRecorder(sandbox, ['--', ...leaky, '--', '--token', 'planted-flag-1'], env));
  expect(JSON.stringify(await host.call('leak')).match(/planted/g)).toHaveLength(3);
  await host.hangUp();
  await expectNowhere(sandbox, /planted/);
});

test("a host's own token and the server's cookie stay out of a proxy's trace", async () => {
  const sandbox = testSandbox();
  const server = await scriptedServer(({ headers }, response) =>
    replyWith(
      response,
      { id: 1, result: { saw: headers.authorization } },
      { 'Set-Cookie': 'sid=planted-cookie' },
    ),
  );
  const proxy = await startProxy(sandbox, server.url);
  const body = JSON.stringify({
    id: 1,
    method: 'tools/call',
    params: { name: 't', arguments: { also: 'planted-bearer' } },
  });
  const response = await fetch(proxy.url, {
    method: 'POST',
    body,
    headers: { Authorization: 'Bearer planted-bearer' },
  });
  expect(await response.text()).toContain('planted-bearer');
  await proxy.stop();
  await expectNowhere(sandbox, /planted/);
});

test("a bridge's header and URL secrets stay out, with the login that it makes of the URL", async () => {
  const sandbox = testSandbox();
  const server = await scriptedServer(({ url, headers }, response) =>
    replyWith(response, { id: 1, result: { url, headers } }),
  );
  const url = `${server.url.replace('//', '//me:planted-password@')}?token=planted-query`;
  const host = hostOf(startRecorder(sandbox, [url, '-H', 'X-Api-Key: planted-header']));
  const login = btoa('me:planted-password');
  expect((await host.call('t')).result.headers).toMatchObject({ authorization: `Basic ${login}` });
  await host.hangUp();
  await expectNowhere(sandbox, new RegExp(`planted|${login}`));
});
