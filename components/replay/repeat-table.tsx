import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCount, formatDuration, plural } from '@/lib/format';
import type { RepeatReport, Tally } from '@/lib/replay/repeat';
import { stepTitle } from '@/lib/replay/report';

const SHOWN_STEPS = 300;
const COLUMNS = ['Calls', 'Errors', 'No answer', 'Skipped', 'p50', 'p95', 'p99', 'Max'];

function Row({ title, tally, className }: { title: string; tally: Tally; className?: string }): ReactNode {
  const { calls, errors, unknown, skipped, latency } = tally;
  const times = [latency?.p50, latency?.p95, latency?.p99, latency?.max].map((ms) =>
    ms === undefined ? '' : formatDuration(ms),
  );
  return (
    <tr className={clsx('border-b', className)}>
      <th scope="row" className="max-w-96 truncate py-1.5 text-left font-[inherit]">
        {title}
      </th>
      {[...[calls, errors, unknown, skipped].map(formatCount), ...times].map((cell, index) => (
        <td
          key={index}
          className={clsx('pl-4 text-right tabular-nums', index === 1 && errors > 0 && 'text-bad')}
        >
          {cell}
        </td>
      ))}
    </tr>
  );
}

export function RepeatTable({ report }: { report: RepeatReport }): ReactNode {
  const { rounds, concurrency, elapsedMs, calls, errors, steps } = report;
  return (
    <section aria-label="Repeat" tabIndex={0} className="min-h-0 flex-1 overflow-auto p-4">
      <h2 className="font-semibold">
        {plural(rounds, 'round')}, {concurrency} at a time: {plural(errors, 'error')}
      </h2>
      <p className="mb-3 text-sm text-muted">
        {plural(calls, 'call')} in {formatDuration(elapsedMs)}, which is{' '}
        {formatCount((calls * 1000) / elapsedMs)} a second.
        {steps.length > SHOWN_STEPS && ` The first ${SHOWN_STEPS} steps are listed.`}
      </p>
      <table className="w-full max-w-5xl text-sm">
        <thead>
          <tr className="border-b">
            <th className="caption py-1.5 text-left">Step</th>
            {COLUMNS.map((column) => (
              <th key={column} className="caption pl-4 text-right">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Row title="All" tally={report} className="font-semibold" />
          {steps.slice(0, SHOWN_STEPS).map((step) => (
            <Row key={step.step} title={`${step.step}. ${stepTitle(step)}`} tally={step} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
