import { LoupeError } from '@/lib/errors';
import { formatBytes, formatCount, formatDuration } from '@/lib/format';
import { openStore } from '@/lib/runtime/store';
import { STATUS_LABELS } from '@/lib/traces/call-status';
import { findTrace, withTrace } from '@/lib/traces/resolve';
import { durationOf, formatOffset, sizeOf, type WaterfallRow } from '@/lib/traces/waterfall/row';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { type Column, remark } from '../../terminal/output';

export const TRACE_HELP = "an id, `last`, or a trace file's path";
export const FILTER_HELP = 'text, method:, tool:, is:error, duration>, tokens>, size>, at>; ! or - negates';

export function openTraces(): Store {
  return openStore();
}

export function readTrace(
  reference: string,
  work: (store: Store, trace: TraceRow) => Promise<void> | void,
): Promise<void> {
  return withTrace(openTraces(), reference, work, (warning) => remark(warning, 'yellow'));
}

/** For commands that change a trace, which a file is not open to. */
export function storedTrace(store: Store, reference: string): TraceRow {
  const trace = findTrace(store, reference);
  if (trace) return trace;
  throw new LoupeError(
    'not-found',
    `There is no stored trace ${reference}.`,
    'Give an id from `mcp-loupe traces list`.',
  );
}

export type CountedRow = WaterfallRow & { tokens?: number };

export const ROW_COLUMNS: Column[] = [
  { title: 'Seq', align: 'right' },
  { title: 'At', align: 'right' },
  { title: 'Name' },
  { title: 'Status' },
  { title: 'Time', align: 'right' },
  { title: 'Size', align: 'right' },
  { title: 'Tokens', align: 'right' },
  { title: 'Content' },
];

export function arrowOf({ direction }: Pick<WaterfallRow, 'direction'>): string {
  if (direction === null) return ' ';
  return direction === 'to-server' ? '→' : '←';
}

export function cellsOf(row: CountedRow, startedAt: number): string[] {
  const duration = row.call && durationOf(row.call);
  const owner = row.parent && !row.isNested ? ` (${row.parent.title})` : '';
  return [
    String(row.seq),
    formatOffset(row.at - startedAt),
    `${row.isNested ? '  ' : ''}${arrowOf(row)} ${row.title}${owner}`,
    row.call ? STATUS_LABELS[row.call.status] : '',
    duration === undefined ? '' : formatDuration(duration),
    row.bytes === 0 ? '' : formatBytes(sizeOf(row)),
    row.tokens === undefined ? '' : `~${formatCount(row.tokens)}`,
    row.preview,
  ];
}
