import { excerpt, formatCount, formatDuration, plural } from '@/lib/format';
import { stringifyJson } from '@/lib/json/exact';
import { type ChosenStep, editablePart } from '@/lib/replay/choices';
import type { RepeatReport, Tally } from '@/lib/replay/repeat';
import {
  type Comparison,
  describeBoth,
  describeDifference,
  describeTotals,
  type StepReport,
  type StepStatus,
  stepTitle,
} from '@/lib/replay/report';
import { paint, print, printTable, type Style, safe } from '../terminal/output';

// In a longer report, only the steps that need a look are listed.
const MAX_QUIET_STEPS = 100;
const MAX_EXCUSED_LINES = 3;
const INDENT = ' '.repeat(8);

const STYLES: Record<StepStatus, Style> = {
  same: 'green',
  changed: 'red',
  failed: 'red',
  unknown: 'yellow',
  skipped: 'yellow',
};

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, ' ');
}

function detail(style: Style, text: string): string {
  return INDENT + paint(style, oneLine(text));
}

function describeFigures({ latencyMs, tokens }: Pick<StepReport, 'latencyMs' | 'tokens'>): string {
  const tokenText = describeBoth(tokens, formatCount);
  return [describeBoth(latencyMs, formatDuration), tokenText && `≈${tokenText} tokens`]
    .filter(Boolean)
    .join(', ');
}

export function planLines(steps: ChosenStep[]): string[] {
  return steps.flatMap((step) => [
    `${String(step.number).padStart(4)}  ${safe(oneLine(stepTitle(step)))}  ${paint('dim', excerpt(stringifyJson(editablePart(step)), 300))}`,
    ...(step.skipped ? [detail('yellow', `skipped: ${step.skipped}`)] : []),
    ...step.links.map(({ path, sources, isDoubtful }) =>
      detail(
        'cyan',
        `${path} ${isDoubtful ? 'is checked against' : 'comes from'} step ${sources[0]?.step}, ${sources[0]?.path}`,
      ),
    ),
    ...step.credentials.map((name) => detail('cyan', `needs the credential ${name}`)),
    ...(step.questions.length > 0
      ? [detail('cyan', `answers as recorded: ${excerpt(stringifyJson(step.sent.inputResponses), 300)}`)]
      : []),
  ]);
}

function stepLines(step: StepReport): string[] {
  const changes = step.differences.filter(({ excuse }) => !excuse);
  const excused = step.differences.filter(({ excuse }) => excuse).slice(0, MAX_EXCUSED_LINES);
  const more = (count: number, what: string): string[] =>
    count > 0 ? [detail('dim', `and ${formatCount(count)} more ${what}`)] : [];
  const title = safe(oneLine(stepTitle(step))) + (step.isEdited ? ' (edited)' : '');
  return [
    `${String(step.step).padStart(4)}  ${paint(STYLES[step.status], step.status.padEnd(7))}  ${title}  ${paint('dim', describeFigures(step))}`.trimEnd(),
    ...(step.reason ? [detail(STYLES[step.status], step.reason)] : []),
    ...step.links
      .filter(({ recorded, live }) => recorded !== live)
      .map(({ path, fromStep, recorded, live }) =>
        detail(
          'cyan',
          `${path}: sent ${excerpt(live, 80)} from step ${fromStep}, in place of ${excerpt(recorded, 80)}`,
        ),
      ),
    ...changes.map((difference) => detail('red', describeDifference(difference))),
    ...more(step.changeCount - changes.length, 'changes'),
    ...excused.map((difference) => detail('dim', describeDifference(difference))),
    ...more(step.excusedCount - excused.length, 'that do not count'),
  ];
}

export function printComparison(comparison: Comparison): void {
  const { steps, totals, outcome, ignoreRules, before, after } = comparison;
  const shown = steps.length > MAX_QUIET_STEPS ? steps.filter(({ status }) => status !== 'same') : steps;
  for (const step of shown) print(stepLines(step).join('\n'));
  const isCompared = totals.same + totals.changed + totals.failed > 0;
  const style = ({ same: 'green', different: 'red', inconclusive: 'yellow' } as const)[outcome];
  print(
    `${shown.length > 0 ? '\n' : ''}${paint(style, `${describeTotals(totals)}.${isCompared ? '' : ' Nothing was compared.'}`)}`,
  );
  if (isCompared) print(paint('dim', `In all: ${describeFigures(comparison)}.`));
  if (before.protocolVersion && after.protocolVersion && before.protocolVersion !== after.protocolVersion)
    print(paint('dim', `Revision: ${before.protocolVersion} → ${after.protocolVersion}.`));
  if (ignoreRules.length > 0) print(paint('dim', `Ignore rules: ${ignoreRules.join(', ')}`));
}

export function printRepeat(report: RepeatReport): void {
  const cells = ({ calls, errors, unknown, skipped, latency }: Tally): string[] => [
    ...[calls, errors, unknown, skipped].map(formatCount),
    ...[latency?.p50, latency?.p95, latency?.p99, latency?.max].map((ms) =>
      ms === undefined ? '' : formatDuration(ms),
    ),
  ];
  const figures = ['calls', 'errors', 'unknown', 'skipped', 'p50', 'p95', 'p99', 'max'];
  printTable(
    [...figures.map((title) => ({ title, align: 'right' as const })), { title: 'step' }],
    [
      ...report.steps.map((step) => [...cells(step), `${step.step}. ${stepTitle(step)}`]),
      [...cells(report), 'All'],
    ],
  );
  const rate = formatCount((report.calls * 1000) / report.elapsedMs);
  print(
    `\n${plural(report.rounds, 'round')}, ${report.concurrency} at a time, in ${formatDuration(report.elapsedMs)}: ` +
      `${rate} calls a second, ${plural(report.errors, 'error')}.`,
  );
}
