import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent hover:opacity-90',
  secondary: 'border border-line-strong bg-surface hover:bg-hover',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'border border-line-strong bg-surface text-bad hover:bg-bad-soft',
};

const SIZES = { sm: 'h-6 gap-1 px-2 text-xs', md: 'h-7.5 gap-1.5 px-3 text-sm' };

const BASE =
  'inline-flex shrink-0 cursor-pointer items-center justify-center rounded-md font-medium whitespace-nowrap focus-visible:outline-offset-1 disabled:pointer-events-none disabled:opacity-50';

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  className?: string;
  children?: ReactNode;
}

export function buttonClass({ variant = 'secondary', size = 'md', className }: Look = {}): string {
  return clsx(BASE, VARIANTS[variant], SIZES[size], className);
}

export function Button({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...rest
}: Look & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className={buttonClass({ variant, size, className })} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </button>
  );
}

/** A link to another screen, drawn as a button. */
export function ButtonLink({ href, icon: Icon, children, ...look }: Look & { href: string }): ReactNode {
  return (
    <Link href={href} prefetch={false} className={buttonClass(look)}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </Link>
  );
}

export function IconButton({
  icon: Icon,
  label,
  className,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<'button'>): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(BASE, VARIANTS.ghost, 'size-6.5', className)}
      {...rest}
    >
      <Icon size={14} aria-hidden />
    </button>
  );
}
