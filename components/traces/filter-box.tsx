import clsx from 'clsx';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { explainFilter } from '@/lib/traces/filter/explain';
import { Button } from '../ui/button';
import { SearchInput } from '../ui/input';
import type { Filter } from './use-filter';

const EXAMPLES = [
  ['timeout', 'text, or "a phrase"'],
  ['tool:get_*', 'a tool, prompt or resource'],
  ['method:tools/call', 'a method, or a part of one'],
  ['is:error', 'or running, task, log, stderr…'],
  ['duration>500ms', 'also tokens>10k, size>1mb'],
  ['-is:ok', 'a minus negates a term'],
];

interface FilterBoxProps {
  label: string;
  value: string;
  filter: Filter;
  onChange: (value: string) => void;
  className?: string;
}

/** While it is empty and has the focus, it shows the language. */
export function FilterBox({ label, value, filter, onChange, className }: FilterBoxProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('group relative min-w-36', className)}>
      <SearchInput
        label={label}
        value={value}
        aria-invalid={filter.problem !== undefined}
        aria-describedby={id}
        onChange={(event) => onChange(event.target.value)}
      />
      <dl
        id={id}
        className={clsx(
          'pointer-events-none absolute top-full left-0 z-20 mt-1 hidden w-max grid-cols-[auto_auto] gap-x-4 gap-y-1 rounded-lg border bg-surface p-2.5 text-xs shadow-lg',
          value === '' && 'group-focus-within:grid',
        )}
      >
        {EXAMPLES.map(([term, meaning]) => (
          <div key={term} className="contents">
            <dt className="font-mono text-accent">{term}</dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** What the filter means and how much it found, or why it cannot be read. */
export function FilterStatus({ filter, children }: { filter: Filter; children?: ReactNode }): ReactNode {
  const { problem, terms } = filter;
  if (!problem && terms.length === 0) return null;
  return (
    <p
      role="status"
      className="flex h-6 shrink-0 items-center gap-2 border-b bg-sunken px-3 text-xs text-muted"
    >
      {problem ? (
        <span className="truncate text-bad">
          {problem.message} {problem.hint}
        </span>
      ) : (
        <>
          <span className="shrink-0 font-medium text-ink tabular-nums">{children}</span>
          <span className="truncate">{explainFilter(terms)}</span>
        </>
      )}
    </p>
  );
}

export function Toggle({ isOn, ...rest }: { isOn: boolean } & ComponentProps<typeof Button>): ReactNode {
  return (
    <Button
      variant="ghost"
      size="sm"
      aria-pressed={isOn}
      className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
      {...rest}
    />
  );
}
