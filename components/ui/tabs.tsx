import clsx from 'clsx';
import type { KeyboardEvent, ReactNode } from 'react';
import { formatCount } from '@/lib/format';

export interface Tab<Id extends string> {
  id: Id;
  label: string;
  count?: number;
  /** Marks the count as one of errors. */
  alarming?: boolean;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: ReadonlyArray<Tab<Id>>;
  value: Id;
  onChange: (id: Id) => void;
  className?: string;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The row of tabs. The caller draws the chosen one's content. */
export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  className,
}: TabsProps<Id>): ReactNode {
  const move = (event: KeyboardEvent<HTMLElement>, from: number): void => {
    const step = STEPS[event.key];
    if (!step) return;
    const index = (from + step + tabs.length) % tabs.length;
    const sibling = event.currentTarget.parentElement?.children[index];
    if (sibling instanceof HTMLElement) {
      sibling.focus();
      sibling.click();
    }
  };
  return (
    <div
      role="tablist"
      aria-label={label}
      className={clsx('flex min-h-8 shrink-0 gap-3 self-stretch', className)}
    >
      {tabs.map((tab, index) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
          onKeyDown={(event) => move(event, index)}
          className="-mb-px flex cursor-pointer items-center gap-1 border-b-2 border-transparent text-sm font-medium whitespace-nowrap text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
        >
          {tab.label}
          {tab.count !== undefined && (
            <span
              className={clsx(
                'text-xs tabular-nums',
                tab.alarming ? 'rounded-sm bg-bad-soft px-1 text-bad' : 'font-normal text-faint',
              )}
            >
              {' '}
              {formatCount(tab.count)}
            </span>
          )}
        </button>
      ))}
    </div>
  );
}
