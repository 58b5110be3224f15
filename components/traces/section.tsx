import type { ReactNode } from 'react';

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex items-baseline justify-between gap-3">
        <h3 className="caption shrink-0">{title}</h3>
        <span className="truncate text-xs text-faint tabular-nums">{aside}</span>
      </div>
      {children}
    </section>
  );
}

export function None({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-sm text-faint">{children}</p>;
}

/** A line that selects an event. */
export function EventButton({
  isCurrent,
  onClick,
  children,
}: {
  isCurrent?: boolean;
  onClick: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      aria-current={isCurrent || undefined}
      onClick={onClick}
      className="flex min-h-6 w-full cursor-pointer items-baseline gap-2 rounded-sm px-1.5 py-0.75 text-left text-sm hover:bg-hover aria-[current]:bg-accent-soft"
    >
      {children}
    </button>
  );
}
