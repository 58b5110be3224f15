import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRunning } from '@/lib/runtime/processes';
import type { TraceEvent } from '@/lib/traces/events';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { waitForOutput } from '../support/processes';
import { testServer } from '../support/servers';
import { hostOf, mirror, recordedTraces, script, startRecorder } from './support';

const bytesOf = ({ raw, rawBase64 = '' }: TraceEvent) =>
  raw === undefined ? Buffer.from(rawBase64, 'base64') : Buffer.from(raw);

const fragment = fc.oneof(
  fc.uint8Array({ maxLength: 300 }),
  fc.string({ unit: 'binary' }).map((words) => Buffer.from(words)),
  fc
    .constantFrom('\n', '\r\n', '\n\n', '\ufeff', '\0', '{"id":9007199254740993,"method":"ping"}\n')
    .map(Buffer.from),
  fc.constant(Buffer.alloc(70_000, '好')),
);

test('arbitrary bytes in arbitrary chunks pass through unchanged, and are recorded exactly', async () => {
  const sandbox = testSandbox();
  const both = script('process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr)');
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 90_000 })), {
    maxLength: 60,
  });
  const inputs: Buffer[] = [];
  const property = fc.property(
    fc.array(fragment, { maxLength: 60, size: 'max' }),
    sizes,
    async (fragments, cuts) => {
      const input = Buffer.concat(fragments);
      inputs.push(input);
      const child = startRecorder(sandbox, ['--', ...both]);
      const outputs = Promise.all([buffer(child.stdout), buffer(child.stderr), once(child, 'close')]);
      let sent = 0;
      for (const size of cuts) {
        child.stdin.write(input.subarray(sent, (sent += size)));
        // Once the first byte is back the recorder is running, and later writes reach it one by one.
        if (sent === size && input.length > 0) await once(child.stdout, 'readable');
        await nextTurn();
      }
      child.stdin.end(input.subarray(sent));
      const [stdout, stderr] = await outputs;
      expect(stdout.equals(input) && stderr.equals(input)).toBe(true);
    },
  );
  await fc.assert(property, { numRuns: 12, endOnFailure: true });

  const traces = await recordedTraces(sandbox);
  expect(traces).toHaveLength(inputs.length);
  for (const [index, { events }] of traces.entries())
    for (const direction of ['to-server', 'to-client', undefined]) {
      const lines = events.filter((event) => event.direction === direction && event.kind !== 'exit');
      const recorded = lines.map((event) => bytesOf(event).toString('latin1')).join('\n');
      expect(recorded === inputs[index].toString('latin1').replace(/\n$/, '')).toBe(true);
    }
});

test('the exit code, the last words and the unanswered call are passed on and recorded', async () => {
  const sandbox = testSandbox();
  const child = startRecorder(sandbox, ['--name', 'fragile', '--', ...testServer('load')]);
  hostOf(child).send({ id: 1, method: 'tools/call', params: { name: 'crash' } });
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([stderr, code]).toEqual(['FATAL: crashed on purpose\n', 1]);
  const [trace] = await recordedTraces(sandbox);
  expect(trace).toMatchObject({ name: 'fragile', source: 'recorder', ending: 'failed' });
  expect(trace.events.map(({ kind }) => kind)).toEqual(['message', 'stderr', 'exit']);
  expect(trace.calls).toMatchObject([{ name: 'crash', status: 'unknown' }]);
});

test('the server gets its arguments, the folder and the whole environment', async () => {
  const sandbox = testSandbox();
  const report = script(
    'console.log(JSON.stringify([process.argv.slice(1), process.cwd(), process.env.ZONE]))',
  );
  const args = ['two words', '--', '--name', '${HOME}', ''];
  for (const options of [[], ['--name=parsed']]) {
    const { json } = await runCli(sandbox, ['record', ...options, '--', ...report, ...args], {
      env: { ZONE: 'north' },
    });
    expect(json()).toEqual([args, sandbox.project, 'north']);
  }
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('%s ends both, and nothing is lost', async (signal) => {
  const sandbox = testSandbox();
  const child = startRecorder(sandbox, ['--', ...testServer('load')]);
  await hostOf(child).call('flood', { count: 3000 });
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([null, signal]);
  const [trace] = await recordedTraces(sandbox);
  expect(trace).toMatchObject({ ending: 'closed', eventCount: 3003, calls: [{ status: 'ok' }] });
  expect(trace.events.at(-1)?.detail).toEqual({ code: null, signal });
});

test('a server that handles a signal says goodbye, and chooses its exit code', async () => {
  const polite = script(`process.on('SIGTERM', () => { console.log('bye'); process.exit(7); });
    console.log('ready'); setInterval(() => {}, 1000);`);
  const child = startRecorder(testSandbox(), ['--', ...polite]);
  const said = waitForOutput(child, /ready\nbye\n/);
  await waitForOutput(child, /ready/);
  child.kill('SIGTERM');
  expect((await Promise.all([once(child, 'exit'), said]))[0]).toEqual([7, null]);
});

test('SIGKILL reaches a server that ignores the end of its input', async () => {
  const stubborn = script(
    `process.stdin.on('data', () => console.log(process.pid)); setInterval(() => {}, 1000)`,
  );
  const child = startRecorder(testSandbox(), ['--', ...stubborn]);
  child.stdin.write('\n');
  const pid = Number(await waitForOutput(child, /\d+(?=\n)/));
  child.kill('SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('a host that does not read holds the server back, and still gets everything after it exits', async () => {
  const gusher = script(`const line = 'x'.repeat(9999) + '\\n'; let count = 0;
    (function more() {
      if (count === 1000) return console.error('done');
      if (++count === 1) console.error('started');
      process.stdout.write(line, more);
    })();`);
  const child = startRecorder(testSandbox(), ['--', ...gusher]);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  await expect.poll(() => stderr).toContain('started');
  await sleep(500);
  expect(stderr).toBe('started\n');
  let length = 0;
  for await (const chunk of child.stdout) {
    const before = length;
    length += chunk.length;
    if (before < 9_700_000 && length >= 9_700_000) await sleep(600);
  }
  expect(length).toBe(10_000_000);
});

test('a grandchild that keeps the pipes open does not keep the recorder', async () => {
  const parent =
    script(`const { pid } = require('child_process').spawn('sleep', ['60'], { stdio: 'inherit' });
    console.log(pid); process.exit(3);`);
  const child = startRecorder(testSandbox(), ['--', ...parent]);
  const [pid, [code]] = await Promise.all([waitForOutput(child, /\d+(?=\n)/), once(child, 'exit')]);
  expect([code, isRunning(Number(pid))]).toEqual([3, true]);
  process.kill(Number(pid));
});

test.each([
  [['--', 'no-such-program'], /Cannot start no-such-program: the command was not found/],
  [['--'], /There is no command to run/],
  [[], /No server was given/],
  [['--listen', '0', '--', ...mirror], /--listen is for a remote server/],
  [['--url-env', 'UNSET_ADDRESS'], /UNSET_ADDRESS is not set/],
])('record %j is refused with nothing on stdout', async (args, message) => {
  const { code, stdout, stderr } = await runCli(testSandbox(), ['record', ...args]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});
