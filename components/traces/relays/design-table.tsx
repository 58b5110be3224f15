import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/format';
import { DESIGN_LABELS, type Design, describeSaving } from '@/lib/relays/report';

const PARTS = [
  { key: 'definitions', title: 'Definitions', colour: 'bg-faint/60' },
  { key: 'data', title: 'Data', colour: 'bg-accent' },
] as const;

/** The same work under each design, with definitions and data apart. */
export function DesignTable({ designs }: { designs: Design[] }): ReactNode {
  const most = Math.max(1, ...designs.map(({ total }) => total));
  return (
    <table className="w-full text-sm whitespace-nowrap tabular-nums">
      <thead>
        <tr className="h-7 border-b text-right text-xs text-faint *:font-medium">
          <th className="w-0 text-left">Design</th>
          <td />
          {PARTS.map(({ key, title, colour }) => (
            <th key={key} className="w-0 pl-4">
              <span aria-hidden className={clsx('mr-1 inline-block size-2 rounded-xs', colour)} />
              {title}
            </th>
          ))}
          <th className="w-0 pl-4">Total</th>
          <th className="w-0 pl-4">Change</th>
        </tr>
      </thead>
      <tbody>
        {designs.map((design) => (
          <tr key={design.id} className="h-8 border-b text-right last:border-0">
            <th scope="row" className="text-left font-medium">
              {DESIGN_LABELS[design.id]}
            </th>
            <td className="pl-4">
              <span aria-hidden className="flex h-2.5 gap-px">
                {PARTS.map(({ key, colour }) => (
                  <span
                    key={key}
                    className={clsx('rounded-xs', colour)}
                    style={{ width: `${(100 * design[key]) / most}%` }}
                  />
                ))}
              </span>
            </td>
            {PARTS.map(({ key }) => (
              <td key={key} className="pl-4 text-muted">
                {formatCount(design[key])}
              </td>
            ))}
            <td className="pl-4 font-semibold">{formatCount(design.total)}</td>
            <td className={clsx('pl-4', design.total < (designs[0]?.total ?? 0) ? 'text-good' : 'text-warn')}>
              {describeSaving(design, designs)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
