import { type Command, Option } from 'commander';
import { formatCount, formatDateTime, formatDuration, plural } from '@/lib/format';
import { stringifyJson, tryParseJson } from '@/lib/json/exact';
import { eventOf, textOf } from '@/lib/traces/events';
import { parseFilter, soughtText } from '@/lib/traces/filter/parse';
import { TraceSearch } from '@/lib/traces/filter/trace-search';
import { resultSizeOf } from '@/lib/traces/summary/result-size';
import { readDetails } from '@/lib/traces/waterfall/details';
import { SORT_KEYS, type SortKey } from '@/lib/traces/waterfall/row';
import { allRows, Waterfall } from '@/lib/traces/waterfall/window';
import { lengthOfTrace, SOURCE_LABELS, stateOfTrace } from '@/lib/traces/wording';
import type { Store } from '@/prisma-free-db/database';
import { getEvent } from '@/prisma-free-db/events';
import type { TraceRow } from '@/prisma-free-db/traces';
import { wholeNumber } from '../../arguments';
import { paint, print, printJson, printTable, remark, safe } from '../../terminal/output';
import { arrowOf, cellsOf, FILTER_HELP, ROW_COLUMNS, readTrace, TRACE_HELP } from './common';
import { showSummary } from './summary';

interface Options {
  filter?: string;
  sort?: SortKey;
  unfold?: boolean;
  seq?: number;
  summary?: boolean;
  skip: number;
  limit: number;
  json?: boolean;
}

function printHeading(trace: TraceRow): void {
  const facts = [
    trace.id,
    SOURCE_LABELS[trace.source],
    trace.protocolVersion,
    formatDateTime(trace.startedAt),
    formatDuration(lengthOfTrace(trace)),
    plural(trace.callCount, 'call'),
    plural(trace.errorCount, 'error'),
    stateOfTrace(trace),
  ];
  print(`${paint('bold', trace.name)}  ${paint('dim', facts.filter(Boolean).join(' · '))}\n`);
}

function showRows(store: Store, trace: TraceRow, { filter, sort, unfold, skip, limit, json }: Options): void {
  const terms = parseFilter(filter ?? '');
  const search = terms.length > 0 || sort ? new TraceSearch(store, trace, terms, sort) : undefined;
  search?.advance();
  const list = search ?? allRows(store, trace.id);
  const open = unfold ? list.seqs(0, skip + limit) : [];
  const window = new Waterfall(store, trace.id, list, open).window(skip, limit, soughtText(terms));
  const rows = window.rows.map((row) => ({
    ...row,
    tokens: row.call && resultSizeOf(store, trace.id, row.call)?.tokens,
  }));
  const { config: _config, meta: _meta, ...header } = trace;
  if (json)
    return printJson({ trace: { ...header, starred: trace.starred === 1 }, total: window.total, rows });

  printHeading(trace);
  if (rows.length === 0)
    return remark(terms.length > 0 ? 'Nothing matches the filter.' : 'There are no rows here.');
  printTable(
    ROW_COLUMNS,
    rows.map((row) => cellsOf(row, trace.startedAt)),
  );
  const shown = skip + rows.length;
  if (shown < window.total)
    remark(`${formatCount(window.total - shown)} more. See them with --skip ${shown}.`);
}

function showEvent(store: Store, trace: TraceRow, seq: number, json?: boolean): void {
  const { row, exchanges } = readDetails(store, trace.id, seq);
  const events = [seq, row.call?.responseSeq ?? 0]
    .flatMap((one) => getEvent(store, trace.id, one) ?? [])
    .map(eventOf);
  const tokens = row.call && resultSizeOf(store, trace.id, row.call)?.tokens;
  if (json) return printJson({ row: { ...row, tokens }, events, exchanges });

  printTable(ROW_COLUMNS, [cellsOf({ ...row, tokens }, trace.startedAt)]);
  for (const { request, response } of exchanges)
    for (const head of [request, response]) {
      if (!head) continue;
      print(`\n${paint('bold', head.status ? `← HTTP ${head.status}` : `→ ${head.method} ${head.url}`)}`);
      for (const [name, value] of Object.entries(head.headers ?? {})) print(safe(`${name}: ${value}`));
    }
  for (const event of events.filter(textOf)) {
    const message = event.kind === 'message' ? tryParseJson(textOf(event)) : undefined;
    print(`\n${paint('bold', `${arrowOf({ direction: event.direction ?? null })} Event ${event.seq}`)}`);
    print(safe(message === undefined ? textOf(event) : stringifyJson(message, 2)));
  }
}

export function define(command: Command): void {
  const ofRows = ['filter', 'sort', 'unfold'];
  command
    .argument('[trace]', TRACE_HELP, 'last')
    .option('-f, --filter <filter>', FILTER_HELP)
    .addOption(new Option('--sort <column>', 'largest first').choices(SORT_KEYS))
    .option('--unfold', "also list each call's progress, logs, rounds, polls and HTTP heads")
    .option('--skip <count>', 'leave out this many rows first', wholeNumber(0), 0)
    .option('-n, --limit <count>', 'how many rows to show', wholeNumber(1, 100_000), 1000)
    .addOption(
      new Option('--seq <number>', 'show this event whole, with its answer and HTTP heads')
        .argParser(wholeNumber(1))
        .conflicts(ofRows),
    )
    .addOption(
      new Option('--summary', "each tool's calls, errors, latency and tokens").conflicts([...ofRows, 'seq']),
    )
    .option('--json', 'print JSON')
    .action((reference: string, options: Options) =>
      readTrace(reference, (store, trace) => {
        if (options.seq !== undefined) return showEvent(store, trace, options.seq, options.json);
        if (!options.summary) return showRows(store, trace, options);
        if (!options.json) printHeading(trace);
        showSummary(store, trace, options.json);
      }),
    );
}
