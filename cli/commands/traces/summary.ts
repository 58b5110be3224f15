import { sumOf } from '@/lib/cost/pricing';
import { formatCount, formatDuration, plural } from '@/lib/format';
import { Summariser } from '@/lib/traces/summary/summary';
import { tokenCaveat } from '@/lib/traces/wording';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { paint, print, printJson, printTable, remark, safe } from '../../terminal/output';

const MAX_UNUSED_SHOWN = 20;

export function showSummary(store: Store, trace: TraceRow, json?: boolean): void {
  const { progress: _progress, ...summary } = new Summariser(store, trace.id).advance();
  if (json) return printJson(summary);
  const { tools, tokens, oversized, neverCalled } = summary;

  if (tools.length === 0) print('No tool was called.');
  else
    printTable(
      [
        { title: 'Tool' },
        ...['Calls', 'Errors', 'p50', 'p95', 'p99', 'Max', 'Result tokens', 'Largest'].map((title) => ({
          title,
          align: 'right' as const,
        })),
      ],
      tools.map(({ name, calls, errors, latency, resultTokens, largestResult }) => [
        name,
        formatCount(calls),
        formatCount(errors),
        ...(['p50', 'p95', 'p99', 'max'] as const).map((rank) =>
          latency ? formatDuration(latency[rank]) : '',
        ),
        formatCount(resultTokens),
        formatCount(largestResult),
      ]),
    );
  const total = plural(tokens.listing + tokens.arguments + tokens.results, 'token');
  print(
    `\n${paint('bold', `Context: ${total}`)} (${formatCount(tokens.listing)} of tool definitions, ${formatCount(tokens.arguments)} of arguments, ${formatCount(tokens.results)} of results)`,
  );

  if (oversized.length > 0)
    print(`\n${paint('bold', `${plural(summary.oversizedCount, 'result')} over a host's limit`)}`);
  for (const { seq, tool, tokens: size, verdicts } of oversized)
    print(safe(`  ${tool} at ${seq}, ${plural(size, 'token')}. ${verdicts.join(' ')}`));

  if (neverCalled.length > 0) {
    const cost = plural(
      sumOf(neverCalled, (tool) => tool.tokens),
      'token',
    );
    print(
      `\n${paint('bold', `Never called: ${formatCount(neverCalled.length)} of ${plural(summary.listedTools, 'tool')}, ${cost}`)}`,
    );
    for (const tool of neverCalled.slice(0, MAX_UNUSED_SHOWN))
      print(safe(`  ${formatCount(tool.tokens).padStart(7)}  ${tool.name}`));
    if (neverCalled.length > MAX_UNUSED_SHOWN) print('  … and more, which --json lists.');
  }
  remark(`\n${tokenCaveat()}`);
}
