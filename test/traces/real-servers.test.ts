import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLIENT_FEATURES } from '@/lib/servers/config';
import { runCli } from '../support/cli';
import { type Dashboard, startDashboard } from '../support/dashboard';
import { createSandbox } from '../support/sandbox';
import { demoServer, npmServer, startHttpDemo, startHttpEverything, stdio } from '../support/servers';
import { DEMO_STEPS, runSession, type Step } from './sessions';

const sandbox = createSandbox();
let dashboard: Dashboard;
beforeAll(async () => {
  dashboard = await startDashboard(sandbox);
});
afterAll(async () => {
  await dashboard.stop();
  sandbox.remove();
});

const EVERYTHING_STEPS: Step[] = [
  ['echo', { message: 'hi' }],
  ['get-sum', { a: 'not a number' }],
  ['get-tiny-image'],
  ['get-resource-links', { count: 2 }],
  ['get-resource-reference'],
  ['get-structured-content', { location: 'Chicago' }],
  ['get-annotated-message', { messageType: 'error', includeImage: true }],
  ['trigger-long-running-operation', { duration: 0.2, steps: 3 }],
  ['trigger-elicitation-request'],
  ['trigger-sampling-request', { prompt: 'hi' }],
  ['get-roots-list'],
  ['no-such-tool'],
];

let sessions = 0;
async function expectNoAlarm(config: object, steps: Step[]) {
  const traceId = await runSession(
    dashboard,
    `server-${++sessions}`,
    { ...config, features: CLIENT_FEATURES },
    steps,
  );
  const { code, json } = await runCli(sandbox, ['traces', 'check', traceId, '--strict', '--json']);
  expect(json().rules).toEqual([]);
  expect(json().messages).toBeGreaterThan(2 * steps.length);
  expect(code).toBe(0);
}

test('server-everything raises no alarm on stdio, a 2025 task included', () =>
  expectNoAlarm(stdio(npmServer('everything')), [
    ...EVERYTHING_STEPS,
    ['simulate-research-query', { topic: 'python', ambiguous: true }],
  ]));

test.each(['streamableHttp', 'sse'] as const)('server-everything raises no alarm over %s', async (mode) => {
  const server = await startHttpEverything(sandbox, mode);
  await expectNoAlarm({ transport: 'http', url: server.url }, EVERYTHING_STEPS).finally(server.stop);
});

test('server-filesystem raises no alarm', () =>
  expectNoAlarm(stdio(npmServer('filesystem', sandbox.project), { roots: [sandbox.project] }), [
    ['write_file', { path: `${sandbox.project}/a.txt`, content: 'hello' }],
    ['read_text_file', { path: `${sandbox.project}/a.txt` }],
    ['read_text_file', { path: `${sandbox.project}/missing.txt` }],
    ['directory_tree', { path: sandbox.project }],
  ]));

test('server-memory raises no alarm', () =>
  expectNoAlarm(
    stdio(npmServer('memory'), { env: { MEMORY_FILE_PATH: `${sandbox.project}/memory.jsonl` } }),
    [['create_entities', { entities: [{ name: 'a', entityType: 'b', observations: [] }] }], ['read_graph']],
  ));

test.each(['2026-07-28', '2025-11-25'])('a server on SDK 2 raises no alarm under %s', async (protocol) => {
  await expectNoAlarm(stdio(demoServer, { protocol }), DEMO_STEPS);
  const server = await startHttpDemo(sandbox);
  await expectNoAlarm({ transport: 'http', url: server.url, protocol }, DEMO_STEPS).finally(server.stop);
});
