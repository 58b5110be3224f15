import clsx from 'clsx';
import type { ReactNode } from 'react';

const TRACK = 'block h-1.5 overflow-hidden rounded-full bg-line';

function percent(share: number): number {
  return Math.round(Math.min(1, Math.max(0, share)) * 100);
}

/** Without a `share` (0 to 1), it shows that work is going on but not how far. */
export function ProgressBar({
  share,
  label,
  className,
}: {
  share?: number;
  label: string;
  className?: string;
}): ReactNode {
  const value = share === undefined ? undefined : percent(share);
  return (
    <span role="progressbar" aria-label={label} aria-valuenow={value} className={clsx(TRACK, className)}>
      <span
        className={clsx(
          'block h-full rounded-full bg-accent transition-[width]',
          value === undefined && 'animate-pulse opacity-50',
        )}
        style={{ width: `${value ?? 100}%` }}
      />
    </span>
  );
}

/** A picture of a figure that stands beside it as text. */
export function ShareBar({ share, className }: { share: number; className?: string }): ReactNode {
  return (
    <span aria-hidden className={clsx(TRACK, className)}>
      <span
        className="block h-full min-w-0.5 rounded-full bg-accent/70"
        style={{ width: `${percent(share)}%` }}
      />
    </span>
  );
}
