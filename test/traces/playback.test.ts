import { expect, test } from 'vitest';
import { toolsAt } from '@/lib/traces/playback/listing';
import { readMoment } from '@/lib/traces/playback/moment';
import { Script, textResult } from './scripted';

const at = ({ store, id }: Script, seq: number) => readMoment(store, id, { seq });

test('a call runs, shows its progress so far, and only then has a result', () => {
  const script = new Script();
  const call = script.client({
    id: 1,
    method: 'tools/call',
    params: { name: 'build', _meta: { progressToken: 'p' } },
  });
  const report = (progress: number) =>
    script.server({ method: 'notifications/progress', params: { progressToken: 'p', progress, total: 2 } });
  const first = report(1);
  for (let line = 0; line < 600; line++) script.log('compiling');
  script.wait(5000);
  const second = report(2);
  const answer = script.server({ id: 1, result: textResult('it broke', { isError: true }) });
  script.end();

  expect(at(script, 0)).toMatchObject({ running: [], results: [] });
  expect(at(script, call).running).toMatchObject([{ title: 'build', progress: undefined }]);
  expect(JSON.stringify(at(script, call))).not.toContain('it broke');
  for (const seq of [first, second - 1])
    expect(at(script, seq).running[0].progress).toMatchObject({ done: 1, total: 2 });
  expect(at(script, second)).toMatchObject({ running: [{ progress: { done: 2 } }], results: [] });
  expect(at(script, answer)).toMatchObject({
    running: [],
    results: [{ status: 'tool-error', preview: 'it broke' }],
  });
  expect(readMoment(script.store, script.id, { offset: 3000 }).seq).toBe(second - 1);
});

test('a task goes through its states', () => {
  const script = new Script();
  const call = script.ask('tools/call', { name: 'report' }, { task: { taskId: 't', status: 'working' } });
  const poll = script.ask(
    'tasks/get',
    { taskId: 't' },
    { taskId: 't', status: 'input_required', statusMessage: 'which?' },
  );
  const last = script.ask('tasks/result', { taskId: 't' }, textResult('done'));
  script.end();
  const statuses = [call, call + 1, poll, poll + 1, last + 1].map((seq) => at(script, seq).tasks[0]?.status);
  expect(statuses).toEqual([undefined, 'working', 'working', 'input_required', 'completed']);
  expect(at(script, poll + 1).running).toMatchObject([{ needsInput: true }]);
});

test('a cancelled call runs until it is cancelled', () => {
  const script = new Script();
  const call = script.client({ id: 1, method: 'tools/call', params: { name: 'slow' } });
  const cancel = script.client({ method: 'notifications/cancelled', params: { requestId: 1 } });
  script.end();
  expect(at(script, call).running).toHaveLength(1);
  expect(at(script, cancel)).toMatchObject({ running: [], results: [{ status: 'cancelled' }] });
});

test('the tool list is the one that the client had then', () => {
  const script = new Script();
  const first = script.ask('tools/list', {}, { tools: [{ name: 'a' }], nextCursor: 'n' });
  const second = script.ask('tools/list', { cursor: 'n' }, { tools: [{ name: 'b' }] });
  const again = script.ask('tools/list', {}, { tools: [{ name: 'b', title: 'B' }, { name: 'c' }] });
  script.end();
  const tools = (seq: number) =>
    toolsAt(script.store, script.id, seq).map(({ name, change }) => [name, change].join(' ').trim());
  expect([first, first + 1, second + 1, again, again + 1].map(tools)).toEqual([
    [],
    ['a'],
    ['a', 'b'],
    ['a', 'b'],
    ['b changed', 'c added', 'a removed'],
  ]);
});
