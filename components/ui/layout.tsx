import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** A column that fills its place: bars keep their height, and a `flex-1` child scrolls. */
export function Pane({ className, ...rest }: ComponentProps<'section'>): ReactNode {
  return <section className={clsx('flex h-full min-h-0 min-w-0 flex-col bg-surface', className)} {...rest} />;
}

export function Toolbar({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return (
    <div className={clsx('flex min-h-10 shrink-0 items-center gap-2 border-b px-3', className)} {...rest} />
  );
}

export function Card({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx('rounded-lg border bg-surface', className)} {...rest} />;
}

/** Names and values in two columns. Rows with no value are left out. */
export function Facts({
  rows,
  className,
}: {
  rows: Array<[string, ReactNode]>;
  className?: string;
}): ReactNode {
  return (
    <dl className={clsx('grid grid-cols-[max-content_1fr] gap-x-5 gap-y-1.5 text-sm', className)}>
      {rows
        .filter(([, value]) => value !== undefined && value !== null && value !== false && value !== '')
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-faint">{name}</dt>
            <dd className="min-w-0 wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return <kbd className="rounded-sm border bg-sunken px-1 font-sans text-xs text-faint">{children}</kbd>;
}
