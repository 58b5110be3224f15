import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskConfig, unmaskConfig } from '@/lib/credentials/masked-config';
import { Masker } from '@/lib/credentials/masker';
import { isSecretName } from '@/lib/credentials/recognise';
import type { ServerConfig } from '@/lib/servers/config';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { stdio, testServer } from '../support/servers';
import { databaseBytes, storedTrace } from '../support/stored';

const SECRET = 'hunter2/"quoted"+plus';

test('names are told apart by their words', () => {
  const secret = [
    'API_KEY',
    'GITHUB_PERSONAL_ACCESS_TOKEN',
    'PGPASSWORD',
    'x-api-key',
    'apiKey',
    'clientSecret',
    'Authorization',
    'Cookie',
    'AWS_SECRET_ACCESS_KEY',
  ];
  const plain = [
    'KEYBOARD',
    'MAX_TOKENS',
    'TOKEN_FILE',
    'SSH_AUTH_SOCK',
    'PATH',
    'PWD',
    'author',
    'AUTH_URL',
    'monkey',
  ];
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});

test.each<ServerConfig>([
  stdio(['server'], { env: { API_KEY: 'pw1' } }),
  stdio(['server'], { env: { DATABASE_URL: 'postgres://app:pw1@db/shop' } }),
  stdio(['server'], { env: { HEADERS: '{"Authorization": "Bearer pw1"}' } }),
  stdio(['server', '--token', 'pw1']),
  stdio(['server', '--api-key=pw1']),
  stdio(['server', 'mysql://root:pw1@db']),
  stdio(['docker', 'run', '-e', 'API_TOKEN=pw1', '--env=OTHER_SECRET=pw1', 'image']),
  stdio(['mcp-remote', '--header', 'Authorization: Bearer pw1']),
  { transport: 'http', url: 'https://user:pw1@host/mcp?api_key=pw1&zone=north' },
  {
    transport: 'http',
    url: 'https://host',
    headers: { Authorization: 'Bearer pw1' },
    oauth: { clientSecret: 'pw1' },
  },
])('a secret is masked where it was set, however short, and comes back: %j', (config) => {
  const masked = maskConfig(config);
  expect(JSON.stringify(masked.config)).not.toContain('pw1');
  expect(masked.credentials.map(({ value }) => value)).toContain('pw1');
  expect(unmaskConfig(masked.config, masked.credentials)).toEqual(config);
  expect(maskConfig(masked.config)).toEqual({ config: masked.config, credentials: [] });
});

test('references and ordinary values are left alone', () => {
  const config = stdio(['server', '--no-auth', '/srv/data', '--token-file', '/etc/token'], {
    env: { API_KEY: '${MY_KEY}', ZONE: 'north' },
  });
  expect(maskConfig(config)).toEqual({ config, credentials: [] });
});

test('no spelling of a secret survives in a message, which stays JSON', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 4 }), (tail) => {
      const value = `sk-9${tail}`;
      const masker = new Masker();
      masker.add([{ name: 'KEY', value }]);
      const masked = masker.mask(
        JSON.stringify({ plain: value, nested: JSON.stringify([value]), url: encodeURIComponent(value) }),
      );
      expect(JSON.parse(masked)).toEqual({
        plain: '{{masked:KEY}}',
        nested: '["{{masked:KEY}}"]',
        url: '{{masked:KEY}}',
      });
    }),
  );
});

test.each([
  ['given with --env', ['--env', `SHOP_TOKEN=${SECRET}`], {}],
  ['inherited from the shell', [], { SHOP_TOKEN: SECRET }],
])('a credential %s reaches the caller, and not the store', async (_how, options, env) => {
  const sandbox = testSandbox();
  const command = testServer('awkward', 'plain', '--password', 'flag-secret-1', SECRET);
  const { stdout } = await runCli(
    sandbox,
    ['call', 'leak', '-a', '{"name":"SHOP_TOKEN"}', ...options, '--', ...command],
    { env },
  );
  expect(JSON.parse(stdout).nested).toBe(SECRET);
  expect(databaseBytes(sandbox)).not.toMatch(/hunter2|flag-secret/);
  expect(storedTrace(sandbox).events.find(({ kind }) => kind === 'stderr')).toMatchObject({
    raw: 'using {{masked:SHOP_TOKEN}}',
    masked: '["SHOP_TOKEN"]',
  });
});

test("a saved server's credential is in an owner-only file, and it gets none of the shell's", async () => {
  const sandbox = testSandbox();
  await runCli(sandbox, [
    'servers',
    'add',
    'shop',
    '--env',
    `SHOP_TOKEN=${SECRET}`,
    '--',
    ...testServer('awkward', 'plain'),
  ]);
  const variable = async (name: string) =>
    (
      await runCli(sandbox, ['call', 'env', '-a', JSON.stringify({ name }), 'shop'], {
        env: { OTHER_TOKEN: 'not-for-you' },
      })
    ).stdout;
  expect([await variable('SHOP_TOKEN'), await variable('OTHER_TOKEN')]).toEqual([`${SECRET}\n`, '(unset)\n']);
  expect(databaseBytes(sandbox)).not.toContain('hunter2');
  const secretFiles = () => readdirSync(sandbox.data).filter((file) => file.startsWith('secret-'));
  expect(
    [sandbox.data, join(sandbox.data, secretFiles()[0])].map((path) => statSync(path).mode & 0o777),
  ).toEqual([0o700, 0o600]);
  await runCli(sandbox, ['servers', 'rm', 'shop']);
  expect(secretFiles()).toEqual([]);
});

test('a placeholder is never sent', async () => {
  const sandbox = testSandbox();
  const { code, stderr } = await runCli(sandbox, [
    'call',
    'echo',
    '-a',
    '{"message":"{{masked:KEY}}"}',
    '--',
    ...testServer('load'),
  ]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('placeholder') });
  expect(storedTrace(sandbox).sent.map(({ method }) => method)).not.toContain('tools/call');
});
