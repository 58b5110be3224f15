import clsx from 'clsx';
import type { ReactNode } from 'react';
import { PART_LABELS, PARTS, type Part } from '@/lib/cost/pricing';
import { formatCount } from '@/lib/format';

/** Light enough in both themes for text to stand on. */
const PART_COLOURS: Record<Part, string> = {
  name: 'bg-[#f3c583] dark:bg-[#80591c]',
  description: 'bg-[#b4b2f7] dark:bg-[#4a48a8]',
  parameters: 'bg-[#94dbd2] dark:bg-[#17655f]',
  structure: 'bg-[#d3d8e2] dark:bg-[#3c4352]',
};

/** A tool's parts side by side, filling the element. */
export function PartsBar({
  parts,
  className,
}: {
  parts: Record<Part, number>;
  className?: string;
}): ReactNode {
  return (
    <span aria-hidden className={clsx('flex overflow-hidden', className)}>
      {PARTS.map((part) => (
        <span key={part} className={PART_COLOURS[part]} style={{ flexGrow: parts[part] }} />
      ))}
    </span>
  );
}

export function PartsLegend({ parts }: { parts: Record<Part, number> }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-0.5 text-xs text-muted">
      {PARTS.map((part) => (
        <li key={part} className="flex items-center gap-1.5">
          <span className={clsx('size-2.5 rounded-xs', PART_COLOURS[part])} />
          {PART_LABELS[part]} <span className="text-ink tabular-nums">{formatCount(parts[part])}</span>
        </li>
      ))}
    </ul>
  );
}
