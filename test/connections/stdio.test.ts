import { describe, expect, test } from 'vitest';
import { REVISIONS } from '@/lib/protocol/revisions';
import { runCli, spawnCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { isAlive, stop, waitForOutput } from '../support/processes';
import { demoServer, testServer } from '../support/servers';
import { storedTrace } from '../support/stored';

async function run(args: string[], command: string[]) {
  const sandbox = testSandbox();
  return { ...(await runCli(sandbox, [...args, '--', ...command])), stored: () => storedTrace(sandbox) };
}

const awkward = (quirk: string, ...args: string[]) => testServer('awkward', quirk, ...args);
const names = (tools: Array<{ name?: string } | null>) => tools.map((tool) => tool?.name);

describe('finding the revision', () => {
  test('a server of both eras is spoken to in the newer', async () => {
    expect((await run(['info', '--json'], demoServer)).json().revision).toBe('2026-07-28');
  });

  test.each(REVISIONS)('%s can be pinned', async (revision) => {
    const { json, stored } = await run(
      ['call', 'get_lead', '-a', '{"leadId":"LEAD-1"}', '--json', '--protocol', revision],
      demoServer,
    );
    expect(json().structuredContent.stage).toBe('new');
    expect(stored().trace.protocolVersion).toBe(revision);
  });

  test.each(['dies-on-probe', 'ignores-probe', 'agrees-to-all'])(
    'a legacy server that %s is reached',
    async (quirk) => {
      expect((await run(['info', '--json'], awkward(quirk))).json().revision).toBe('2025-11-25');
    },
  );

  test('a modern server that is slow to start is not taken for a legacy one', async () => {
    const { json } = await run(['info', '--json'], ['sh', '-c', 'sleep 2; exec "$@"', 'sh', ...demoServer]);
    expect(json().revision).toBe('2026-07-28');
  });

  test('a counter-offer is taken, unless another revision is pinned', async () => {
    expect((await run(['info', '--json'], awkward('old'))).json().revision).toBe('2024-11-05');
    const pinned = await run(['info', '--protocol', '2025-06-18'], awkward('old'));
    expect(pinned).toMatchObject({ code: 2, stderr: expect.stringContaining('offers revision 2024-11-05') });
  });

  test('only the chosen capabilities are declared', async () => {
    const { stored } = await run(['info', '--without', 'sampling', '--without', 'roots'], awkward('plain'));
    expect(stored().sent.find(({ method }) => method === 'initialize').params.capabilities).toEqual({
      elicitation: { form: {}, url: {} },
    });
  });
});

describe('awkward servers', () => {
  test('stray stdout is kept apart from messages, whatever its bytes', async () => {
    const { code, stored } = await run(['list'], awkward('noisy'));
    expect(code).toBe(0);
    const stray = stored().events.filter(({ kind }) => kind === 'stdout');
    expect(stray.map(({ raw, rawBase64 }) => raw ?? rawBase64)).toEqual([
      '\u001b[33mwarming up\u001b[0m',
      '{"level":30,"msg":"a JSON log"}',
      '//4=',
    ]);
  });

  test('every page is fetched, and an empty cursor is a cursor', async () => {
    expect(names((await run(['list', '--json'], awkward('paged'))).json().tools)).toEqual([
      't1',
      't2',
      't3',
      't4',
    ]);
  });

  test('a looping cursor is named, and nothing is listed twice', async () => {
    const { json, stderr } = await run(['list', '--json'], awkward('looping'));
    expect(names(json().tools)).toEqual(['t1', 't2']);
    expect(stderr).toContain('"again" twice');
  });

  test('malformed tools are named, and hide no other', async () => {
    const { json, stderr } = await run(['list', '--json'], awkward('malformed'));
    expect(json().tools[3]).toEqual({ name: 'tock', inputSchema: { type: 'object' }, 'x-extra': 1 });
    expect(stderr).toMatch(/tick: .*"type": "object"[^]*no name/);
    expect((await run(['call', 'tock'], awkward('malformed'))).stdout).toBe('tocked\n');
  });

  test('answers in a batch, with unknown fields, are taken', async () => {
    const { stdout, stored } = await run(['call', 'tock'], awkward('batches'));
    expect(stdout).toBe('tocked\n');
    expect(stored().calls.at(-1)).toMatchObject({ name: 'tock', status: 'ok' });
  });

  test('unknown methods and content types are recorded and shown', async () => {
    const { json, stored } = await run(['call', 'strange', '--json'], awkward('plain'));
    expect(json()).toEqual({ content: [{ type: 'hologram', depth: 3 }], novel: true });
    expect(stored().sent.at(-1)).toMatchObject({ id: 'q', error: { code: -32601 } });
  });

  test('digits survive both ways', async () => {
    const args = '{"serial":9223372036854775001,"gain":2.0,"tiny":1e-400}';
    const { stdout, stored } = await run(['call', 'mirror', '--json', '--args', args], awkward('plain'));
    expect(stdout.replace(/\s/g, '')).toContain(args);
    expect(stored().events.filter(({ raw }) => raw?.includes(args))).toHaveLength(2);
  });

  test('a 50 MB message arrives whole', async () => {
    const { stdout } = await run(['call', 'big', '--args', '{"kb":51200}'], testServer('load'));
    expect(stdout.length).toBe(51200 * 1024 + 1);
  });
});

describe('timeouts', () => {
  const bake = ['call', 'bake', '--args', '{"steps":40,"everyMs":150}', '--timeout', '4s'];

  test('progress extends them', async () => {
    expect(await run(bake, awkward('plain'))).toMatchObject({
      code: 0,
      stdout: 'baked\n',
      stderr: expect.stringContaining('progress 40/40'),
    });
  });

  test('but not past the overall limit', async () => {
    expect(await run([...bake, '--max-timeout', '4s'], awkward('plain'))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('overall limit of 4.0 s'),
    });
  });

  test('a silent call is cancelled, and its outcome is unknown', async () => {
    const { code, stderr, stored } = await run(['call', 'hang', '--timeout', '4s'], awkward('plain'));
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('outcome is unknown') });
    expect(stored().calls.at(-1)?.status).toBe('timeout');
    expect(stored().sent.at(-1).method).toBe('notifications/cancelled');
  });
});

describe('failures say their cause and exit with 2', () => {
  test.each([
    [['list'], ['no-such-program'], 'the command was not found'],
    [['list'], awkward('broken'), /exited with code 3[^]*SHOP_URL is not set/],
    [['list', '--timeout', '2s'], awkward('mute'), 'no answer within 2.0 s'],
    [['call', 'crash'], testServer('load'), /exited with code 1[^]*FATAL: crashed on purpose/],
    [['call', 'echo', '--args', '{"message":'], testServer('load'), '--args is not valid JSON'],
    [['call', 'echo', '--args', '[]'], testServer('load'), 'must be a JSON object'],
    [['call', 'echo', '--args', '{"message":1}'], testServer('load'), 'nothing was sent'],
    [['list', '--protocol', '1999'], testServer('load'), 'Allowed choices'],
  ])('%j', async (args, command, cause) => {
    const { code, stdout, stderr } = await run(args, command);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('a crash leaves its last words and exit code in the trace', async () => {
    const { trace, events, calls } = (await run(['call', 'crash'], testServer('load'))).stored();
    expect(trace.ending).toBe('failed');
    expect(calls.at(-1)?.status).toBe('unknown');
    expect(events.find(({ kind }) => kind === 'stderr')?.raw).toBe('FATAL: crashed on purpose');
    expect(JSON.parse(events.find(({ kind }) => kind === 'exit')!.detail!)).toEqual({
      code: 1,
      signal: null,
    });
  });
});

test('a tool error and a JSON-RPC error exit with 1', async () => {
  expect((await run(['call', 'get_order', '-a', '{"orderId":"ORD-9999"}'], demoServer)).code).toBe(1);
  const refused = await run(['send', 'no/such-method', '--json'], demoServer);
  expect([refused.code, refused.json().error.code]).toEqual([1, -32601]);
});

test.runIf(process.platform === 'linux')(
  "ending a connection ends the server's whole process tree",
  async () => {
    const pids: number[] = JSON.parse((await run(['call', 'breed'], awkward('plain'))).stdout);
    expect(pids).toHaveLength(3);
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  },
);

test('Ctrl+C cancels the call and keeps the trace', async () => {
  const sandbox = testSandbox();
  const child = spawnCli(sandbox, ['call', 'rebuild_index', '-a', '{"seconds":30}', 'demo']);
  await waitForOutput(child, /progress 1\/20/);
  await stop(child, 'SIGINT');
  const { trace, calls, sent } = storedTrace(sandbox);
  expect([trace.ending, calls.at(-1)?.status, sent.at(-1).method]).toEqual([
    'closed',
    'cancelled',
    'notifications/cancelled',
  ]);
});
