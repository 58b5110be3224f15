import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { demoServer, npmServer } from '../support/servers';
import { storedTrace } from '../support/stored';

const everything = ['--', ...npmServer('everything')];

describe('input requests', () => {
  const cancelOrder = ['call', 'cancel_order', '--args', '{"orderId":"ORD-1002"}'];

  test.each([
    ['2026-07-28', 2],
    ['2025-11-25', 1],
  ])('in %s they are answered from an option, and read as one call', async (revision, rounds) => {
    const sandbox = testSandbox();
    const { stdout } = await runCli(sandbox, [
      ...cancelOrder,
      '--protocol',
      revision,
      '--answer',
      '{"reason":"too slow"}',
      'demo',
    ]);
    expect(stdout).toBe('ORD-1002 is cancelled: too slow.\n');
    const calls = storedTrace(sandbox).calls.filter(({ method }) => !/list|discover|initialize/.test(method));
    expect(calls).toMatchObject([{ name: 'cancel_order', status: 'ok', rounds }]);
  });

  test('a page that must be visited first is named', async () => {
    const args = '{"url":"https://example.com/pay","errorPath":true}';
    expect(
      await runCli(testSandbox(), ['call', 'trigger-url-elicitation', '--args', args, ...everything]),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('open https://modelcontextprotocol.io and then try again'),
    });
  });

  test('one can be declined', async () => {
    expect((await runCli(testSandbox(), [...cancelOrder, '--answer', 'decline', 'demo'])).stdout).toContain(
      'left as it is',
    );
  });

  test.each(['2026-07-28', '2025-11-25'])(
    'in %s, with no terminal and no option, nothing is made up',
    async (revision) => {
      const { code, stdout, stderr } = await runCli(testSandbox(), [
        ...cancelOrder,
        '--protocol',
        revision,
        'demo',
      ]);
      expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
      expect(stderr).toMatch(/Why is ORD-1002[^]*--answer.*reason, notify/);
    },
  );

  test('sampling is answered by the user, and roots from an option', async () => {
    const sandbox = testSandbox();
    const sampled = await runCli(sandbox, [
      'call',
      'trigger-sampling-request',
      '-a',
      '{"prompt":"Hi"}',
      '--answer',
      'Good day',
      ...everything,
    ]);
    expect(sampled.stdout).toContain('Good day');
    const rooted = await runCli(sandbox, [
      'call',
      'get-roots-list',
      '--root',
      '/srv/two words',
      ...everything,
    ]);
    expect(rooted.stdout).toContain('file:///srv/two%20words');
  });
});

describe('tasks are followed to their end', () => {
  test('of the extension', async () => {
    const sandbox = testSandbox();
    const { json, stderr } = await runCli(sandbox, [
      'call',
      'export_sales',
      '-a',
      '{"seconds":0.5}',
      '--json',
      '--',
      ...demoServer,
    ]);
    expect(json().content[0].text).toContain('ORD-1002,159.00');
    expect(stderr).toMatch(/task .*: working[^]*completed/);
    expect(storedTrace(sandbox).calls.at(-1)).toMatchObject({
      name: 'export_sales',
      status: 'ok',
      taskId: expect.any(String),
    });
  });

  test('of 2025-11-25, through a question', async () => {
    const sandbox = testSandbox();
    const args = ['--args', '{"topic":"python","ambiguous":true}', '--answer', '{"interpretation":"snake"}'];
    const { stdout, stderr } = await runCli(sandbox, [
      'call',
      'simulate-research-query',
      ...args,
      ...everything,
    ]);
    expect(stdout).toContain('snake');
    expect(stderr).toContain('input_required');
    expect(
      storedTrace(sandbox).calls.filter(({ method }) => /^tasks|^tools\/call/.test(method)),
    ).toMatchObject([{ status: 'ok', taskId: expect.any(String) }]);
  });
});

test('resources, templates and prompts are listed and read', async () => {
  const sandbox = testSandbox();
  const cli = async (...args: string[]) => (await runCli(sandbox, [...args, 'demo'])).stdout;
  expect(await cli('list', 'templates')).toContain('shop://orders/{orderId}');
  expect(JSON.parse(await cli('list', 'prompts', '--json')).prompts[0].name).toBe('apologise_for_delay');
  expect(await cli('read', 'shop://orders/{orderId}', '--args', '{"orderId":"ORD-1003"}')).toContain(
    'Fine tweezers',
  );
  expect(await cli('prompt', 'apologise_for_delay', '--args', '{"orderId":"ORD-1001"}')).toMatch(
    /^user: Look up ORD-1001/,
  );
});
