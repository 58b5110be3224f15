import { expect, test } from 'vitest';
import { countText, countTool } from '@/lib/cost/count';
import { Summariser } from '@/lib/traces/summary/summary';
import { Script, textResult } from './scripted';

const tool = (name: string, rest = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object' },
  ...rest,
});

function session() {
  const script = new Script().open();
  script.ask('tools/list', {}, { tools: [tool('echo'), tool('dump')], nextCursor: '' });
  script.ask('tools/list', { cursor: '' }, { tools: [tool('idle')] });
  for (let ms = 0; ms < 100; ms++)
    script.call('echo', { ms }, textResult('hello there', { isError: ms < 3 }), ms);
  const dump = script.call('dump', {}, 'word after word '.repeat(12_000));
  return { script, dump };
}

test("each tool's calls, errors, percentiles and tokens", () => {
  const { script, dump } = session();
  script.end();
  const summary = new Summariser(script.store, script.id).advance();
  expect(summary.tools.map(({ name }) => name)).toEqual(['dump', 'echo']);
  expect(summary.tools[1]).toMatchObject({
    calls: 100,
    errors: 3,
    latency: { p50: 50, p95: 95, p99: 99, max: 100 },
    resultTokens: 100 * countText('hello there'),
  });
  expect(summary.neverCalled).toEqual([{ name: 'idle', tokens: countTool(tool('idle')) }]);
  expect(summary.oversized).toMatchObject([
    {
      seq: dump,
      verdicts: [expect.stringContaining('Claude Code saves'), expect.stringContaining('Codex keeps')],
    },
  ]);
  const { listing, arguments: sent, results } = summary.tokens;
  expect(summary.growth.at(-1)).toEqual({ seq: dump, title: 'dump', tokens: listing + sent + results });
});

test('a summary made in slices, while the trace grows, is the same as one made at the end', () => {
  const { script } = session();
  script.client({ id: 'late', method: 'tools/call', params: { name: 'idle', arguments: {} } });
  script.flush();
  const live = new Summariser(script.store, script.id);
  while (live.advance(0).progress < 1);
  script.server({ id: 'late', result: textResult('at last') });
  script.end();
  expect(live.advance()).toEqual(new Summariser(script.store, script.id).advance());
  expect(live.advance().neverCalled).toEqual([]);
});
