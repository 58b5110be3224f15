import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatDuration } from '@/lib/format';
import { STATUS_LABELS } from '@/lib/traces/call-status';
import { toolsAt } from '@/lib/traces/playback/listing';
import { readMoment } from '@/lib/traces/playback/moment';
import { describeEvent } from '@/lib/traces/waterfall/describe';
import { formatOffset } from '@/lib/traces/waterfall/row';
import { describeProgress, LONGEST_PAUSE_MS } from '@/lib/traces/wording';
import { getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { iterateEvents } from '@/prisma-free-db/events';
import type { TraceRow } from '@/prisma-free-db/traces';
import { duration, wholeNumber } from '../../arguments';
import { paint, print, printJson, safe } from '../../terminal/output';
import { arrowOf, readTrace, TRACE_HELP } from './common';

interface Options {
  speed: number;
  pauses?: boolean;
  at?: number;
  seq?: number;
  json?: boolean;
}

function parseSpeed(text: string): number {
  const speed = Number(text.replace(/x$/, ''));
  if (speed >= 0.01) return speed;
  throw new InvalidArgumentError('Give a factor such as 0.5 or 10.');
}

function printSection(title: string, lines: string[]): void {
  print(`\n${paint('bold', title)}`);
  for (const line of lines) print(`  ${safe(line).replaceAll('\n', ' ')}`);
  if (lines.length === 0) print(paint('dim', '  none'));
}

function showMoment(store: Store, trace: TraceRow, { at, seq = trace.eventCount, json }: Options): void {
  const moment = readMoment(store, trace.id, at === undefined ? { seq } : { offset: at });
  const tools = toolsAt(store, trace.id, moment.seq);
  if (json) return printJson({ ...moment, tools });
  print(`After event ${moment.seq} of ${trace.eventCount}, at ${formatOffset(moment.at - trace.startedAt)}`);
  printSection(
    'Running',
    moment.running.map(({ title, needsInput, progress }) =>
      [title, needsInput && 'needs input', progress && describeProgress(progress)].filter(Boolean).join('  '),
    ),
  );
  printSection(
    'Tasks',
    moment.tasks.map((task) => `${task.title}  ${task.status}  ${task.statusMessage ?? ''}`),
  );
  printSection(
    'Latest results',
    moment.results.map(
      (call) =>
        `${call.title}  ${STATUS_LABELS[call.status]}  ${formatDuration(call.duration)}  ${call.preview}`,
    ),
  );
  printSection(
    'Tools',
    tools.map(({ name, change }) => (change ? `${name} (${change})` : name)),
  );
}

async function play(store: Store, trace: TraceRow, { speed, pauses }: Options): Promise<void> {
  let due = performance.now();
  let previous = trace.startedAt;
  for (const event of iterateEvents(store, trace.id)) {
    due += Math.min((event.at - previous) / speed, pauses ? Infinity : LONGEST_PAUSE_MS);
    previous = event.at;
    if (due - performance.now() > 1) await sleep(due - performance.now());
    if (!process.stdout.writable) return;
    const { title, preview, severity } = describeEvent(event);
    const call = event.callSeq === null ? undefined : getCall(store, trace.id, event.callSeq);
    const name = [title, call?.name].filter(Boolean).join(' ');
    const offset = paint('dim', formatOffset(event.at - trace.startedAt));
    print(
      `${offset} ${arrowOf(event)} ${paint(severity === 'error' ? 'red' : 'bold', name)}  ${safe(preview)}`,
    );
  }
}

export function define(command: Command): void {
  command
    .argument('[trace]', TRACE_HELP, 'last')
    .option('--speed <factor>', 'how much faster than it was recorded', parseSpeed, 1)
    .option('--pauses', `keep pauses of over ${LONGEST_PAUSE_MS / 1000} s`)
    .option('--at <time>', 'show how things stood this long after the start', duration)
    .addOption(
      new Option('--seq <number>', 'show how things stood after this event')
        .argParser(wholeNumber(0))
        .conflicts('at'),
    )
    .option('--json', 'print that moment, or the last, as JSON')
    .action((reference: string, options: Options) =>
      readTrace(reference, (store, trace) => {
        const wantsMoment = options.at !== undefined || options.seq !== undefined || options.json;
        return wantsMoment ? showMoment(store, trace, options) : play(store, trace, options);
      }),
    );
}
