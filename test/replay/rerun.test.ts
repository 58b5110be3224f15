import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Comparison } from '@/lib/replay/report';
import { runCli } from '../support/cli';
import { demoServer, npmServer, startHttpDemo, stdio, testServer } from '../support/servers';
import { record, SAMPLED, useSandbox } from './sessions';

const sandbox = useSandbox();
const callLog = join(sandbox.root, 'calls.jsonl');
const received = () =>
  existsSync(callLog)
    ? readFileSync(callLog, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
const notes = (...changes: string[]) => ['--', ...testServer('notes', ...changes)];
const cli = (args: string[], env = {}) => runCli(sandbox, args, { env: { CALL_LOG: callLog, ...env } });

async function replay(trace: string, args: string[] = [], env = {}) {
  const { code, stdout, stderr } = await cli(['replay', trace, '--json', ...args], env);
  expect(stdout, stderr).not.toBe('');
  const report: Comparison = JSON.parse(stdout);
  const faults = report.steps.filter(({ status }) => status !== 'same');
  return { ...report, code, faults, statuses: report.steps.map(({ status }) => status) };
}

beforeEach(() => rmSync(callLog, { force: true }));

describe('real servers rerun clean on a fresh copy', () => {
  test('server-everything, with progress, questions, a task and timestamps', async () => {
    const trace = await record(
      stdio(npmServer('everything'), { features: ['elicitation', 'sampling', 'tasks'] }),
      async (call, connection) => {
        await Promise.all([
          connection.list('tools'),
          connection.list('resources'),
          connection.list('prompts'),
        ]);
        await call('get-resource-reference', { resourceType: 'Blob' });
        await connection.request('resources/read', { uri: 'demo://resource/dynamic/text/1' });
        await connection.request('prompts/get', { name: 'args-prompt', arguments: { city: 'Oslo' } });
        await call('get-tiny-image');
        await call('no-such-tool');
        await call('trigger-long-running-operation', { duration: 0.1, steps: 2 });
        await call('trigger-elicitation-request');
        await call('trigger-sampling-request', { prompt: 'Hi' });
        await call('simulate-research-query', { topic: 'loupes', ambiguous: true });
      },
      [
        { action: 'accept', content: { name: 'Ada' } },
        SAMPLED,
        { action: 'accept', content: { interpretation: 'historical' } },
      ],
    );
    const { code, faults, steps } = await replay(trace, ['--yes', '--', ...npmServer('everything')]);
    expect(faults).toEqual([]);
    expect([code, steps.at(-1)?.name]).toEqual([0, 'simulate-research-query']);
    expect(steps.find(({ method }) => method === 'resources/read')?.differences).toMatchObject([
      { excuse: 'timestamp' },
    ]);
  });

  test('server-filesystem, with its folder and its roots mapped', async () => {
    const [first, second] = ['first', 'second'].map((name) => join(sandbox.root, name));
    for (const folder of [first, second]) mkdirSync(folder);
    const trace = await record(stdio(npmServer('filesystem'), { roots: [first] }), async (call) => {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      const path = join(first, 'a.txt');
      await call('list_allowed_directories');
      expect(await call('write_file', { path, content: 'one\n' })).toMatch(/^Success/);
      await call('edit_file', { path, edits: [{ oldText: 'one', newText: 'two' }] });
      await call('search_files', { path: first, pattern: '*.txt' });
      await call('get_file_info', { path });
      await call('read_text_file', { path: join(first, 'missing.txt') });
    });
    const { code, faults } = await replay(trace, ['--yes', '--map', `${first}=${second}`]);
    expect([faults, code]).toEqual([[], 0]);
    expect(readFileSync(join(second, 'a.txt'), 'utf8')).toBe('two\n');
  });

  test('server-memory', async () => {
    const env = { MEMORY_FILE_PATH: join(sandbox.root, 'one.jsonl') };
    const trace = await record(stdio(npmServer('memory'), { env }), async (call) => {
      await call('create_entities', {
        entities: [{ name: 'Loupe', entityType: 'tool', observations: ['small'] }],
      });
      await call('add_observations', { observations: [{ entityName: 'Loupe', contents: ['sharp'] }] });
      await call('read_graph');
    });
    const fresh = await replay(trace, [
      '--yes',
      '--env',
      `MEMORY_FILE_PATH=${join(sandbox.root, 'two.jsonl')}`,
    ]);
    expect([fresh.faults, fresh.code]).toEqual([[], 0]);
    expect((await replay(trace, ['--yes'])).code).toBe(1);
  });

  test.each([
    ['2025-11-25', '2026-07-28'],
    ['2026-07-28', '2025-11-25'],
  ])('the demo, recorded on %s over stdio and rerun on %s over HTTP', async (protocol, other) => {
    const trace = await record(stdio(demoServer, { protocol }), async (call, connection) => {
      await connection.list('tools');
      await call('add_order_note', { orderId: 'ORD-1001', text: 'Fragile' });
      await call('get_order', { orderId: 'ORD-1001' });
      await call('export_sales', { seconds: 0 });
      await connection.request('resources/read', { uri: 'shop://nothing' });
    });
    const demo = await startHttpDemo(sandbox);
    const { faults, after, code } = await replay(trace, [demo.url, '--yes', '--protocol', other]).finally(
      demo.stop,
    );
    expect([faults, code, after.protocolVersion]).toEqual([[], 0, other]);
  });
});

describe('a create, use, delete sequence', () => {
  let trace: string;
  beforeAll(async () => {
    trace = await record(stdio(testServer('notes'), { protocol: '2025-11-25' }), async (call, connection) => {
      await connection.list('tools');
      const { id } = await call('create_note', { title: 'Plan' });
      await call('get_note', { id });
      await call('delete_note', { id });
    });
  });

  test('reruns clean across eras with the new id, and the rerun is a trace', async () => {
    const { code, faults, steps, after } = await replay(trace, ['--yes', ...notes()]);
    expect([faults, code, after.protocolVersion]).toEqual([[], 0, '2026-07-28']);
    const [link] = steps[3].links;
    expect(link).toMatchObject({ path: '$.arguments.id', fromStep: 2, live: received()[2].id });
    expect(link.live).not.toBe(link.recorded);
    expect((await cli(['traces', 'diff', trace, after.traceId])).code).toBe(0);
    expect((await cli(['traces', 'diff', after.traceId, trace])).code).toBe(0);
    expect((await cli(['traces', 'diff', trace, after.traceId, '--strict'])).code).toBe(1);
  });

  test('a changed value and a removed tool are caught at their paths, also in JUnit', async () => {
    const junit = join(sandbox.root, 'report.xml');
    const { code, faults } = await replay(trace, ['--yes', '--junit', junit, ...notes('due', 'no-count')]);
    expect(code).toBe(1);
    expect(faults.map(({ differences }) => differences.filter(({ excuse }) => !excuse))).toMatchObject([
      [{ path: "$.tools[?@.name=='count']", kind: 'removed' }],
      [{ path: '$.content[0].text.due', before: '"2031-03-01T09:00:00Z"', after: '"2031-03-02T09:00:00Z"' }],
    ]);
    expect(readFileSync(junit, 'utf8')).toContain('tests="4" failures="2" errors="0"');
  });

  test('a new error fails its step, and the steps that needed its id are not sent', async () => {
    const { code, statuses, steps } = await replay(trace, ['--yes', ...notes('full')]);
    expect([code, statuses]).toEqual([1, ['same', 'failed', 'skipped', 'skipped']]);
    expect(steps[1].differences).toContainEqual({ path: '$.isError', kind: 'added', after: 'true' });
    expect(received().map(({ name }) => name)).toEqual(['create_note']);
  });

  test('a call with no answer is unknown, and is not sent again', async () => {
    const { code, statuses } = await replay(trace, ['--yes', ...notes('crash')]);
    expect([code, statuses]).toEqual([2, ['same', 'same', 'unknown', 'skipped']]);
    expect(received()).toHaveLength(2);
  });

  test('without consent the server receives no call, whatever its annotations say', async () => {
    const { code, stdout, stderr } = await cli(['replay', trace, ...notes()]);
    expect([code, received()]).toEqual([2, []]);
    expect(stdout).toContain('$.arguments.id comes from step 2');
    expect(stderr).toContain('--allow');
    const some = await replay(trace, ['--allow', 'create_note', '--allow', 'notes/get_note', ...notes()]);
    expect(some.statuses).toEqual(['same', 'same', 'same', 'skipped']);
    expect(received().map(({ name }) => name)).toEqual(['create_note', 'get_note']);
  });

  test('steps can be picked, skipped and edited', async () => {
    const picked = await replay(trace, [
      '--yes',
      '--only',
      'get_note',
      '--edit',
      '2={"title":"Other"}',
      ...notes(),
    ]);
    expect(picked.steps).toMatchObject([
      { step: 2, status: 'changed', isEdited: true },
      { step: 3, status: 'changed' },
    ]);
    expect((await replay(trace, ['--yes', '--skip', '1-2', ...notes()])).code).toBe(2);
    expect((await cli(['replay', trace, '--skip', '9'])).stderr).toContain('no step 9');
  });

  test('a saved rule holds until it is forgotten', async () => {
    const codeWith = async (...args: string[]) =>
      (await replay(trace, ['--yes', ...args, ...notes('due')])).code;
    expect(await codeWith('--save-ignore', 'get_note:$..due')).toBe(0);
    expect(await codeWith()).toBe(0);
    expect(await codeWith('--forget-ignore', 'get_note:$..due')).toBe(1);
  });

  test('each round of a repeat has handles of its own', async () => {
    const { code, json } = await cli([
      'replay',
      trace,
      '--yes',
      '--json',
      '--repeat',
      '20',
      '--concurrency',
      '4',
      ...notes(),
    ]);
    expect([code, json()]).toMatchObject([
      0,
      { rounds: 20, calls: 80, errors: 0, latency: { p95: expect.any(Number) } },
    ]);
    expect(new Set(received().flatMap(({ id }) => id ?? [])).size).toBe(20);
    const failing = await cli(['replay', trace, '--yes', '--json', '--repeat', '3', ...notes('full')]);
    expect([failing.code, failing.json()]).toMatchObject([1, { errors: 3, skipped: 6 }]);
  });
});

test('a reordered list does not make a rerun delete another record', async () => {
  const trace = await record(stdio(testServer('notes')), async (call) => {
    const [first] = await call('list_notes');
    await call('delete_note', { id: first.id });
  });
  const { steps } = await replay(trace, ['--yes', ...notes('reversed')]);
  expect(steps[0].differences[0]).toMatchObject({ kind: 'reordered' });
  expect(steps[1]).toMatchObject({ status: 'same', differences: [{ path: '$.content[0].text.deleted' }] });
});

test('a method that may do more than read needs consent too', async () => {
  const trace = await record(stdio(testServer('notes')), (_call, connection) =>
    connection.request('notes/purge'),
  );
  expect((await cli(['replay', trace])).stderr).toContain('--allow TOOL for each of: notes/purge');
  expect((await replay(trace, ['--allow', 'notes/purge'])).statuses).toEqual(['same']);
});

test("a mapped value may stay as it was in a tool's definition", async () => {
  const trace = await record(stdio(demoServer), async (call, connection) => {
    await connection.list('tools');
    await call('add_order_note', { orderId: 'ORD-1001', text: 'Fragile' });
  });
  expect((await replay(trace, ['--yes', '--map', 'ORD-1001=ORD-1002'])).faults).toEqual([]);
});

test('a recorded answer serves its question in either era, and no other question', async () => {
  const trace = await record(stdio(testServer('notes')), (call) => call('wipe'), [
    { action: 'accept', content: {} },
  ]);
  expect((await replay(trace, ['--yes', '--protocol', '2025-11-25'])).statuses).toEqual(['same']);
  const { steps } = await replay(trace, ['--yes', ...notes('reworded')]);
  expect(steps[0]).toMatchObject({ status: 'failed', reason: expect.stringContaining('backups') });
});

describe('credentials and imported traces', () => {
  let trace: string;
  const file = join(sandbox.root, 'session.jsonl');
  beforeAll(async () => {
    const config = stdio(testServer('notes'), {
      env: { NOTES_TOKEN: 'first-secret-value', CALL_LOG: callLog },
    });
    trace = await record(config, async (call) => [
      await call('count'),
      await call('sign_in', { token: 'first-secret-value' }),
    ]);
    writeFileSync(file, (await cli(['traces', 'export', trace])).stdout);
  });

  test('a masked credential gets its live value, which stays out of the store', async () => {
    const { statuses } = await replay(trace, ['--yes'], { NOTES_TOKEN: 'second-secret-value' });
    expect([statuses, received()[1].token]).toEqual([['same', 'same'], 'second-secret-value']);
    for (const name of ['loupe.db', 'loupe.db-wal'])
      expect(readFileSync(join(sandbox.data, name), 'latin1')).not.toContain('secret-value');
  });

  test('with no live value, the placeholder is not sent', async () => {
    expect((await replay(trace, ['--yes', ...notes()])).statuses).toEqual(['same', 'skipped']);
    expect(received()).toEqual([{ name: 'count' }]);
    expect((await cli(['replay', trace, '--yes'])).stderr).toContain('Set the variable NOTES_TOKEN');
  });

  test("--yes approves neither a file's server, nor the variables that its calls ask for", async () => {
    for (const target of [[], notes()]) {
      const { code, stderr } = await cli(['replay', file, '--yes', ...target], {
        NOTES_TOKEN: 'second-secret-value',
      });
      expect([code, received()]).toEqual([2, []]);
      expect(stderr).toMatch(/Credentials +NOTES_TOKEN/);
      expect(stderr).not.toContain('secret-value');
    }
    expect((await replay(file, ['--yes', '--only', 'count', ...notes()])).code).toBe(0);
  });

  test("naming a credential lets a file's calls carry it, and approves no server", async () => {
    const run = (name: string, target: string[]) =>
      cli(['replay', file, '--yes', '--send-credential', name, ...target], {
        NOTES_TOKEN: 'second-secret-value',
      });
    expect((await run('OTHER', notes())).stderr).toContain('name each with --send-credential');
    expect([(await run('NOTES_TOKEN', [])).code, received()]).toEqual([2, []]);
    expect((await run('NOTES_TOKEN', notes())).code).toBe(0);
    expect(received().at(-1)).toEqual({ name: 'sign_in', token: 'second-secret-value' });
  });
});
