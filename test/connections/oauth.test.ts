import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runCli, spawnCli } from '../support/cli';
import { allowLinkAt, startOAuthServer } from '../support/oauth-server';
import { forThisTest, testSandbox } from '../support/per-test';
import type { Sandbox } from '../support/sandbox';
import { databaseBytes, storedTrace } from '../support/stored';

const allow = async (address: string) => void (await fetch(await allowLinkAt(address)));

/** Runs the CLI with a user who opens each sign-in address that it prints. */
async function signedIn(sandbox: Sandbox, args: string[], visit = allow) {
  const child = spawnCli(sandbox, args);
  const visits: Promise<void>[] = [];
  child.stderr.on('data', (chunk) =>
    visits.push(...(String(chunk).match(/^http\S+\/authorize\S+/gm) ?? []).map(visit)),
  );
  const [stdout] = await Promise.all([text(child.stdout), once(child, 'close')]);
  await Promise.all(visits);
  return { stdout, signIns: visits.length };
}

test('a sign-in is kept, refreshed and forgotten, and no secret is stored in a trace', async () => {
  const sandbox = testSandbox();
  const server = await forThisTest(startOAuthServer());
  const peek = () => signedIn(sandbox, ['call', 'peek', server.url]);
  expect(await peek()).toEqual({ stdout: 'peeked\n', signIns: 1 });
  const steps = storedTrace(sandbox)
    .events.filter(({ kind }) => kind === 'http-request')
    .map(({ detail }) => new URL(JSON.parse(detail!).url).pathname);
  expect(steps.slice(0, 5)).toEqual([
    '/depot/mcp',
    '/depot/meta.json',
    '/.well-known/oauth-authorization-server',
    '/register',
    '/token',
  ]);

  expect(await peek()).toEqual({ stdout: 'peeked\n', signIns: 0 });
  server.expireTokens();
  expect(await peek()).toEqual({ stdout: 'peeked\n', signIns: 0 });
  await runCli(sandbox, ['servers', 'sign-out', server.url]);
  expect(await peek()).toEqual({ stdout: 'peeked\n', signIns: 1 });

  const stored = databaseBytes(sandbox);
  expect(stored).toContain('{{masked:access_token}}');
  expect(server.secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});

test('a resource with no path gets no slash', async () => {
  const server = await forThisTest(startOAuthServer({ path: '' }));
  expect((await signedIn(testSandbox(), ['call', 'peek', server.url])).stdout).toBe('peeked\n');
  expect(server.visits('/authorize')[0].url.searchParams.get('resource')).toBe(server.url);
});

test('more scope is asked for together with the old', async () => {
  const server = await forThisTest(startOAuthServer({ stepUp: true }));
  expect((await signedIn(testSandbox(), ['call', 'peek', server.url])).stdout).toBe('peeked\n');
  expect(server.visits('/authorize').map(({ url }) => url.searchParams.get('scope'))).toEqual([
    'read',
    'read write',
  ]);
});

test('a registered client is used as it is', async () => {
  const server = await forThisTest(startOAuthServer());
  await signedIn(testSandbox(), ['call', 'peek', server.url, '--client-id', 'mine']);
  expect(server.visits('/authorize')[0].url.searchParams.get('client_id')).toBe('mine');
  expect(server.visits('/register')).toEqual([]);
});

test('a callback with the wrong state is refused, and the right one still works', async () => {
  const server = await forThisTest(startOAuthServer());
  const { stdout } = await signedIn(testSandbox(), ['call', 'peek', server.url], async (address) => {
    const link = await allowLinkAt(address);
    expect((await fetch(link.replace('state=', 'state=x'))).status).toBe(400);
    expect(server.visits('/token')).toEqual([]);
    expect((await fetch(link)).status).toBe(200);
  });
  expect(stdout).toBe('peeked\n');
});

test.each([
  [{ authorization_endpoint: 'javascript:void(0)' }, /authorization_endpoint was rejected/],
  [{ authorization_endpoint: 'file:///sign-in' }, /sign-in address was rejected/],
  [{ authorization_endpoint: 'http://sign-in.invalid/authorize' }, /sign-in address was rejected/],
  [{ code_challenge_methods_supported: undefined }, /S256/],
])('an authorization server with %j is refused before anything is opened', async (metadata, cause) => {
  const server = await forThisTest(startOAuthServer({ metadata }));
  const { code, stderr } = await runCli(testSandbox(), ['list', server.url]);
  expect(code).toBe(2);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toContain('Open this address');
});

const hangUp = (_request: unknown, response: ServerResponse) => response.destroy();
const answerWith =
  (status: number, body = '') =>
  (_request: unknown, response: ServerResponse) =>
    response.writeHead(status).end(body);

test.each(['/depot/meta.json', '/.well-known/oauth-authorization-server', '/register'])(
  'a connection that breaks at %s is named, and ends the sign-in',
  async (path) => {
    const server = await forThisTest(startOAuthServer({ routes: { [path]: hangUp } }));
    const { code, stderr } = await runCli(testSandbox(), ['list', server.url]);
    expect(code).toBe(2);
    expect(stderr).toContain(`Signing in failed at ${new URL(path, server.url)}. The connection to`);
    expect(stderr).not.toContain('Open this address');
  },
);

test('a server whose resource metadata is missing is signed in to at its own origin', async () => {
  const server = await forThisTest(startOAuthServer({ routes: { '/depot/meta.json': answerWith(404) } }));
  await signedIn(testSandbox(), ['call', 'peek', server.url]);
  expect(server.visits('/token')).toHaveLength(1);
});

test.each([
  [404, ''],
  [500, ''],
  [200, '<html>'],
])('resource metadata that answers %i %s is named when the fallback fails too', async (status, body) => {
  const routes = {
    '/depot/meta.json': answerWith(status, body),
    '/.well-known/oauth-authorization-server': answerWith(404),
    '/register': answerWith(404),
  };
  const server = await forThisTest(startOAuthServer({ routes }));
  const { stderr } = await runCli(testSandbox(), ['list', server.url]);
  expect(stderr).toContain(`no usable OAuth metadata is at ${new URL('/depot/meta.json', server.url)}`);
});
