import clsx from 'clsx';
import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2 text-sm placeholder:text-faint disabled:opacity-60 aria-invalid:border-bad';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input spellCheck={false} autoComplete="off" className={clsx(CONTROL, 'h-7.5', className)} {...rest} />
  );
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      spellCheck={false}
      className={clsx(CONTROL, 'field-sizing-content py-1.25', className)}
      {...rest}
    />
  );
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return <select className={clsx(CONTROL, 'h-7.5', className)} {...rest} />;
}

export function Checkbox({ children, className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <label className={clsx('inline-flex cursor-pointer items-center gap-2 text-sm', className)}>
      <input type="checkbox" className="size-3.5 accent-accent" {...rest} />
      {children}
    </label>
  );
}

/** The screen's `/` key focuses the first one of these. */
export function SearchInput({
  label,
  className,
  ...rest
}: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <div className={clsx('relative min-w-0', className)}>
      <Search size={13} aria-hidden className="pointer-events-none absolute top-2.25 left-2 text-faint" />
      <Input type="search" aria-label={label} placeholder={label} className="w-full pl-6.5" {...rest} />
    </div>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  children: (control: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

/** A label over a control, and a hint under it. */
export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="text-sm font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-faint">
          {hint}
        </p>
      )}
    </div>
  );
}
