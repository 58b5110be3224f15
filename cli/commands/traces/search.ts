import type { Command } from 'commander';
import { LoupeError } from '@/lib/errors';
import { formatDateTime } from '@/lib/format';
import { parseFilter, type Term } from '@/lib/traces/filter/parse';
import { StoreSearch } from '@/lib/traces/filter/store-search';
import { resultSizeOf } from '@/lib/traces/summary/result-size';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { commandAfterDashes, wholeNumber } from '../../arguments';
import { paint, print, printJson, printTable, remark } from '../../terminal/output';
import { cellsOf, FILTER_HELP, openTraces, ROW_COLUMNS, readTrace, TRACE_HELP } from './common';

interface Options {
  trace?: string;
  limit: number;
  json?: boolean;
}

function search(store: Store, terms: Term[], { limit, json }: Options, only?: TraceRow[]): void {
  const found = new StoreSearch(store, terms, { perTrace: limit, total: limit }, only).advance();
  const groups = found.traces.map(({ trace, rows }) => ({
    trace,
    rows: rows.map((row) => ({
      ...row,
      tokens: row.call && resultSizeOf(store, trace.id, row.call)?.tokens,
    })),
  }));
  const isComplete = found.unsearched === 0 && !found.traces.some(({ hasMore }) => hasMore);
  if (groups.length === 0) process.exitCode = 1;
  if (json) {
    const hits = groups.flatMap(({ trace, rows }) =>
      rows.map((row) => ({ traceId: trace.id, traceName: trace.name, ...row })),
    );
    return printJson({ hits, isComplete });
  }
  for (const { trace, rows } of groups) {
    print(
      `${paint('bold', trace.name)}  ${paint('dim', `${trace.id} · ${formatDateTime(trace.startedAt)}`)}`,
    );
    printTable(
      ROW_COLUMNS,
      rows.map((row) => cellsOf(row, trace.startedAt)),
    );
    print();
  }
  if (groups.length === 0) remark('Nothing matches.');
  if (!isComplete) remark(`Stopped at ${limit} matches. Raise --limit to look for more.`);
}

export function define(command: Command): void {
  command
    .argument('[filter...]', FILTER_HELP)
    .option('--trace <trace>', `search only this one: ${TRACE_HELP}`)
    .option('--limit <count>', 'stop at this many matches', wholeNumber(1, 100_000), 100)
    .option('--json', 'print JSON')
    // A negated term starts with a dash.
    .allowUnknownOption()
    .action(async (words: string[], options: Options) => {
      const unknown = words.find((word) => word.startsWith('--'));
      if (unknown) command.error(`error: unknown option '${unknown}'`);
      const terms = parseFilter([...words, ...(commandAfterDashes ?? [])].join(' '));
      if (terms.length === 0)
        throw new LoupeError(
          'usage',
          'There is nothing to search for.',
          "Try: mcp-loupe traces search 'is:error timeout'",
        );
      if (options.trace === undefined) return search(openTraces(), terms, options);
      await readTrace(options.trace, (store, trace) => search(store, terms, options, [trace]));
    });
}
