import clsx from 'clsx';
import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatOffset, type SortKey } from '@/lib/traces/waterfall/row';
import { GUTTER_WIDTH } from './link-gutter';
import { COLUMNS } from './row-view';
import type { Span } from './scale';

const TITLES = { duration: 'Time', size: 'Size', tokens: '~Tokens' };

interface WaterfallHeadProps {
  columns: SortKey[];
  sort?: SortKey;
  onSort: (sort: SortKey | undefined) => void;
  /** The ends of the bars' scale, from the trace's start. */
  offsets?: Span;
  /** The rows have links drawn beside them. */
  hasGutter: boolean;
}

export function WaterfallHead({ columns, sort, onSort, offsets, hasGutter }: WaterfallHeadProps): ReactNode {
  return (
    <div className="flex h-6.5 shrink-0 items-center gap-2 overflow-hidden border-b pl-2 text-xs font-medium text-faint [scrollbar-gutter:stable]">
      {hasGutter && <span className="shrink-0" style={{ width: GUTTER_WIDTH }} />}
      <span className={clsx(COLUMNS.name, 'pl-5')}>Name</span>
      <span className={COLUMNS.status}>Status</span>
      {columns.map((key) => (
        <button
          key={key}
          type="button"
          aria-pressed={sort === key}
          title={`Sort by ${key === 'tokens' ? 'estimated tokens' : key}, largest first`}
          onClick={() => onSort(sort === key ? undefined : key)}
          className={clsx(
            COLUMNS[key],
            'cursor-pointer self-stretch whitespace-nowrap hover:text-ink aria-pressed:text-accent',
          )}
        >
          {sort === key && <ArrowDown size={11} aria-hidden className="inline" />}
          {TITLES[key]}
        </button>
      ))}
      <span className={clsx(COLUMNS.bar, 'border-l')}>
        <span className="flex h-full items-center justify-between px-1.5 font-normal tabular-nums">
          {offsets?.map((offset, index) => (
            <span key={index}>{formatOffset(offset)}</span>
          ))}
        </span>
      </span>
    </div>
  );
}
