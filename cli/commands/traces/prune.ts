import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatBytes, formatDateTime, plural } from '@/lib/format';
import { prunableTraces, pruneTraces } from '@/lib/traces/library';
import { wholeNumber } from '../../arguments';
import { printJson, printTable, remark } from '../../terminal/output';
import { openTraces } from './common';

const HOURS: Record<string, number> = { h: 1, d: 24, w: 24 * 7 };

interface Options {
  olderThan?: number;
  keep?: number;
  all?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

/** A unit is required, and there is no `m`, which could be read as minutes or as months. */
function age(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([hdw])$/.exec(text) ?? [];
  if (amount === undefined)
    throw new InvalidArgumentError('Give hours, days or weeks, as in 12h, 30d or 2w.');
  return Number(amount) * (HOURS[unit] ?? 0) * 3_600_000;
}

function prune({ olderThan, keep, all, dryRun, json }: Options): void {
  const store = openTraces();
  const traces = prunableTraces(store, { olderThanMs: olderThan, keep: all ? 0 : keep });
  const ids = traces.map(({ id }) => id);
  if (dryRun) {
    if (json) return printJson({ wouldDelete: ids });
    const rows = traces.map((trace) => [
      trace.id,
      formatDateTime(trace.startedAt),
      formatBytes(trace.bytes),
      trace.name,
    ]);
    if (rows.length > 0)
      printTable(
        [{ title: 'Id' }, { title: 'Started' }, { title: 'Size', align: 'right' }, { title: 'Name' }],
        rows,
      );
    return remark(`${plural(ids.length, 'trace')} would be deleted.`);
  }
  const pruned = pruneTraces(store, ids);
  if (json) return printJson(pruned);
  remark(
    `Deleted ${plural(ids.length, 'trace')} and freed ${formatBytes(pruned.freedBytes)}. The store takes ${formatBytes(pruned.storeBytes)}.`,
  );
  if (olderThan === undefined && keep === undefined && !all)
    remark('To delete traces, add --older-than 30d, --keep 100 or --all.');
}

export function define(command: Command): void {
  command
    .option('--older-than <age>', 'delete traces older than this, such as 30d', age)
    .option('--keep <count>', 'keep the newest ones, and delete the rest', wholeNumber(0))
    .addOption(new Option('--all', 'delete every trace').conflicts(['olderThan', 'keep']))
    .option('--dry-run', 'only list what would be deleted')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nStarred traces, and those being recorded, always stay.')
    .action(prune);
}
