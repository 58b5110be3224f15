import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFailure, STATUS_LABELS } from '@/lib/traces/call-status';
import { PART_CHARS, readDetails, readPayload } from '@/lib/traces/waterfall/details';
import { readOverview } from '@/lib/traces/waterfall/overview';
import { allRows, Waterfall } from '@/lib/traces/waterfall/window';
import { type CallStatus, getCall, saveCalls } from '@/prisma-free-db/calls';
import { iterateEvents } from '@/prisma-free-db/events';
import { firstFailureIn } from '@/prisma-free-db/inspection';
import { modernMeta, Script, textResult } from './scripted';

const waterfallOf = ({ store, id }: Script, open: number[] = []) =>
  new Waterfall(store, id, allRows(store, id), open);

test('any window, with any calls open, is that slice of the whole list', async () => {
  const { store } = new Script();
  const step = fc.tuple(fc.constantFrom('start', 'progress', 'answer', 'stderr', 'flush'), fc.nat(3));
  await fc.assert(
    fc.property(
      fc.array(step, { maxLength: 60, size: 'max' }),
      fc.nat(40),
      fc.nat(20),
      fc.nat(),
      (steps, start, count, dice) => {
        const script = new Script(store);
        for (const [kind, id] of steps) {
          if (kind === 'start')
            script.client({ id, method: 'tools/call', params: { _meta: { progressToken: id } } });
          if (kind === 'progress')
            script.server({ method: 'notifications/progress', params: { progressToken: id } });
          if (kind === 'answer') script.server({ id, result: {} });
          if (kind === 'stderr') script.event({ kind: 'stderr', raw: 'line' });
          if (kind === 'flush') script.flush();
        }
        script.end();
        const events = [...iterateEvents(store, script.id)];
        const top = events.filter(({ seq, callSeq }) => (callSeq ?? seq) === seq).map(({ seq }) => seq);
        const open = top.filter((seq) => (dice >> (seq % 30)) & 1);
        const under = (call: number) => events.filter(({ seq, callSeq }) => callSeq === call && seq !== call);
        const whole = top.flatMap((seq) => [
          seq,
          ...(open.includes(seq) ? under(seq).map((event) => event.seq) : []),
        ]);

        const waterfall = waterfallOf(script, open);
        const window = waterfall.window(start, count);
        expect(window.total).toBe(whole.length);
        expect(window.rows.map(({ seq }) => seq)).toEqual(whole.slice(start, start + count));
        for (const { seq, callSeq } of events)
          expect(waterfall.locate(seq)).toBe(whole.indexOf(whole.includes(seq) ? seq : callSeq!));
      },
    ),
  );
});

test('progress, logs, input rounds and task polls fold under their call', () => {
  const script = new Script();
  const params = { name: 'deploy', arguments: { to: 'eu' }, _meta: modernMeta({}, { progressToken: 'p' }) };
  const call = script.ask('tools/call', params, {
    resultType: 'input_required',
    inputRequests: { ok: {} },
    requestState: 's',
  });
  script.client({
    id: 2,
    method: 'tools/call',
    params: { ...params, requestState: 's', inputResponses: { ok: 1 } },
  });
  script.server({ method: 'notifications/progress', params: { progressToken: 'p', progress: 1, total: 2 } });
  script.log('building');
  script.server({ id: 2, result: { resultType: 'task', taskId: 't', status: 'working' } });
  script.ask('tasks/get', { taskId: 't' }, { taskId: 't', status: 'completed', result: textResult('live') });
  script.end();

  expect(waterfallOf(script).window(0, 10).rows).toMatchObject([
    { title: 'deploy', preview: 'to: "eu"', folded: 7, call: { status: 'ok', rounds: 2 } },
  ]);
  expect(
    waterfallOf(script, [call])
      .window(1, 10)
      .rows.map(({ title, preview }) => `${title}|${preview}`),
  ).toEqual([
    'result|Needs input: ok',
    'tools/call|ok: 1',
    'progress|1 of 2',
    'log info|building',
    'result|working',
    'tasks/get|taskId: "t"',
    'result|completed',
  ]);
});

test('a trace opens on its first failure, or else on its last meaningful step', () => {
  const script = new Script();
  script.client({ id: 0, method: 'server/discover' });
  script.server({ id: 0, error: { code: -32601, message: 'unknown' } });
  script.call('first', {}, 'ok');
  const last = script.call('second', {}, 'ok');
  script.ask('ping', {}, {});
  script.flush();
  expect(readOverview(script.store, script.id).focus).toBe(last);

  script.wait(1000);
  const failed = script.call('third', {}, textResult('no', { isError: true }));
  script.call('fourth', {}, textResult('no', { isError: true }));
  const { eventCount } = script.end();
  const { focus, buckets } = readOverview(script.store, script.id);
  expect(focus).toBe(failed);
  expect(buckets.reduce((sum, { events }) => sum + events, 0)).toBe(eventCount);
  expect(buckets.flatMap(({ hasFailure }, index) => (hasFailure ? [index] : []))).toEqual([127]);
});

test('the store and the page agree on what a failure is', () => {
  const script = new Script();
  const seq = script.call('a', {}, 'ok');
  script.end();
  for (const method of ['tools/call', 'server/discover', 'subscriptions/listen'])
    for (const status of Object.keys(STATUS_LABELS) as CallStatus[]) {
      saveCalls(script.store, script.id, [{ ...getCall(script.store, script.id, seq)!, method, status }]);
      expect(firstFailureIn(script.store, script.id, 1, 9) === seq).toBe(isFailure({ method, status }));
    }
});

test("a call's details hold its own HTTP exchange, though another ran beside it", () => {
  const script = new Script();
  const [one, two] = [1, 2].map((id) => script.client({ id, method: 'tools/call', params: { name: 'a' } }));
  const [first, second] = [one, two].map((message) =>
    script.event({ kind: 'http-request', direction: 'to-server', detail: { method: 'POST', message } }),
  );
  script.event({ kind: 'http-response', direction: 'to-client', detail: { exchange: second, status: 503 } });
  script.event({ kind: 'http-response', direction: 'to-client', detail: { exchange: first, status: 200 } });
  script.end();
  const statusesOf = (seq: number) =>
    readDetails(script.store, script.id, seq).exchanges.map(({ response }) => response?.status);
  expect([statusesOf(one), statusesOf(two)]).toEqual([[200], [503]]);
});

test("a large payload's parts add up to it, and split no character", () => {
  const script = new Script();
  const raw = `x${'😀'.repeat(PART_CHARS)}`;
  const seq = script.event({ kind: 'stderr', raw });
  script.end();
  const parts = [0, 1, 2].map((part) => readPayload(script.store, script.id, seq, part));
  expect(parts.map(({ parts }) => parts)).toEqual([3, 3, 3]);
  expect(parts.map(({ text }) => Buffer.from(text).toString()).join('') === raw).toBe(true);
});

test("a batch's row shows the outcome of its own request", () => {
  const script = new Script();
  const call = (id: number, name: string) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } });
  script.event({
    kind: 'message',
    direction: 'to-server',
    raw: JSON.stringify([call(1, 'a'), call(2, 'b')]),
  });
  script.server({ id: 2, result: textResult('fine') });
  script.flush();
  script.server({ id: 1, error: { code: -32603, message: 'broken' } });
  script.end();
  expect(waterfallOf(script).window(0, 10).rows).toMatchObject([
    { title: 'b', call: { status: 'ok' } },
    { severity: 'error', preview: 'broken (-32603)' },
  ]);
});
