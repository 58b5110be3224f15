import clsx from 'clsx';
import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';

export function Spinner(): ReactNode {
  return <LoaderCircle size={14} aria-hidden className="shrink-0 animate-spin" />;
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <div role="status" className="flex h-full items-center justify-center gap-2 p-6 text-sm text-faint">
      <Spinner />
      {children}
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What would fill this place, and how to get it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className="flex h-full flex-col items-center justify-center gap-1 p-6 text-center">
      {Icon && <Icon size={22} strokeWidth={1.5} aria-hidden className="mb-1 text-faint" />}
      <p className="font-medium">{title}</p>
      {children && <div className="max-w-md text-sm text-muted">{children}</div>}
      {action && <div className="mt-3 flex gap-2">{action}</div>}
    </div>
  );
}

export function Notice({
  tone = 'info',
  className,
  children,
}: {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={clsx('rounded-md px-3 py-2 text-sm wrap-anywhere', TONES[tone], className)}>
      {children}
    </div>
  );
}

interface ProblemProps {
  /** A `Problem`, or an error thrown by the API. */
  problem: { message: string; hint?: string };
  className?: string;
  children?: ReactNode;
}

export function ProblemView({ problem, className, children }: ProblemProps): ReactNode {
  return (
    <div role="alert" className={clsx('flex gap-2 rounded-md bg-bad-soft px-3 py-2 text-sm', className)}>
      <CircleAlert size={15} aria-hidden className="mt-0.5 shrink-0 text-bad" />
      <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere">
        <p className="font-medium whitespace-pre-wrap text-bad">{problem.message}</p>
        {problem.hint && <p className="text-muted">{problem.hint}</p>}
        {children}
      </div>
    </div>
  );
}
