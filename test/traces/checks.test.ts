import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Checker } from '@/lib/traces/checks/checker';
import type { RuleId } from '@/lib/traces/checks/rules';
import { CASES } from './rule-cases';
import { modernMeta, Script } from './scripted';

const { store } = new Script();

function violationsOf(script: Script, ignored: RuleId[] = []) {
  return new Checker(store, script.id, ignored).advance().rules.flatMap(({ violations }) => violations);
}

describe.each(Object.entries(CASES))('%s', (rule, cases) => {
  // A modern log is deprecated even when it was asked for.
  const ignored: RuleId[] = rule === 'unasked-log' ? ['deprecated'] : [];
  test.each(cases.map((play, index) => [index + 1, play] as const))(
    'case %i marks its message, and passes once mended',
    (_number, play) => {
      const [broken, mended] = [true, false].map((bad) => {
        const script = new Script(store);
        play(script, bad);
        return script;
      });
      const last = broken.end().eventCount;
      mended.end();
      expect(violationsOf(broken, ignored)).toMatchObject([{ rule, seq: last }]);
      expect(violationsOf(mended, ignored)).toEqual([]);
    },
  );
});

test('a call is marked for what folds under it', () => {
  const script = new Script(store).open();
  const call = script.call('a', {}, { content: [{ type: 'video' }] });
  script.end();
  const checker = new Checker(store, script.id);
  checker.advance();
  expect(checker.violationsAt(call)).toMatchObject([
    { rule: 'schema', seq: call + 1, message: expect.stringContaining('/result/content/0') },
  ]);
});

test('an answer whose request fell into a gap of the recording is no fault', () => {
  const script = new Script(store).open();
  script.event({ kind: 'note', raw: 'Gap: 3 events went unrecorded.', detail: { level: 'warning' } });
  script.server({ id: 7, result: {} });
  script.end();
  expect(violationsOf(script)).toEqual([]);
});

test('no message, however odd, stops the checks', async () => {
  const methods = fc.constantFrom(
    'initialize',
    'server/discover',
    'tools/list',
    'tools/call',
    'tasks/get',
    'resources/read',
  );
  const keys = fc.constantFrom(
    'tools',
    'content',
    'task',
    'taskId',
    'status',
    'inputRequests',
    'capabilities',
    'name',
    'inputSchema',
    'toString',
  );
  const { odd } = fc.letrec((tie) => ({
    odd: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('odd'), { maxLength: 2 }),
      fc.dictionary(keys, tie('odd')),
    ),
  }));
  await fc.assert(
    fc.property(fc.array(fc.tuple(methods, fc.boolean(), odd), { minLength: 1 }), (steps) => {
      const script = new Script(store);
      for (const [method, isModern, value] of steps) {
        script.ask(method, { _meta: isModern ? modernMeta() : {} }, value);
        script.server({ id: value, error: value });
        script.server({ method: 'notifications/tasks', params: value });
      }
      script.end();
      expect(new Checker(store, script.id).advance().progress).toBe(1);
    }),
    { numRuns: 300 },
  );
});
