import type { Command } from 'commander';
import { formatBytes, formatCount, formatDateTime, plural } from '@/lib/format';
import { SOURCE_LABELS, stateOfTrace } from '@/lib/traces/wording';
import { countTraces, selectTraces, storeSize } from '@/prisma-free-db/upkeep';
import { wholeNumber } from '../../arguments';
import { printJson, printTable, remark } from '../../terminal/output';
import { openTraces } from './common';

interface Options {
  json?: boolean;
  limit?: number;
  starred?: boolean;
  failed?: boolean;
}

const DEFAULT_LIMIT = 50;

function list(named: string | undefined, { json, limit, starred, failed }: Options): void {
  const store = openTraces();
  const selection = { named, starred, failed };
  const traces = selectTraces(store, selection, { limit: limit ?? (json ? undefined : DEFAULT_LIMIT) });
  const total = countTraces(store, selection);
  const { bytes } = storeSize(store);
  if (json) {
    const listed = traces.map(({ config: _config, meta: _meta, ...trace }) => ({
      ...trace,
      starred: trace.starred === 1,
    }));
    return printJson({ traces: listed, total, storeBytes: bytes });
  }
  if (total === 0)
    return remark(
      countTraces(store) > 0
        ? 'No trace matches.'
        : 'There is no trace yet. Call a tool, or use `mcp-loupe record`.',
    );
  printTable(
    [
      { title: 'Id' },
      { title: 'Started' },
      { title: 'Source' },
      { title: 'State' },
      ...['Calls', 'Errors', 'Events', 'Size'].map((title) => ({ title, align: 'right' as const })),
      { title: 'Name' },
    ],
    traces.map((trace) => [
      trace.id,
      formatDateTime(trace.startedAt),
      SOURCE_LABELS[trace.source],
      stateOfTrace(trace) ?? '',
      ...[trace.callCount, trace.errorCount, trace.eventCount].map(formatCount),
      formatBytes(trace.bytes),
      (trace.starred ? '★ ' : '') + trace.name,
    ]),
  );
  const shown = traces.length < total ? `The newest ${traces.length} of ` : '';
  remark(`${shown}${plural(total, 'trace')}. The store takes ${formatBytes(bytes)}.`);
}

export function define(command: Command): void {
  command
    .argument('[name]', "part of a trace's or its server's name")
    .option('--starred', 'only starred traces')
    .option('--failed', 'only traces with a failure')
    .option('-n, --limit <count>', `how many to show (${DEFAULT_LIMIT}, or all with --json)`, wholeNumber(1))
    .option('--json', 'print JSON')
    .action(list);
}
