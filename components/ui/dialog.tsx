import clsx from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './button';

interface DialogProps {
  title: string;
  onClose: () => void;
  footer?: ReactNode;
  /** A width class. */
  width?: string;
  children: ReactNode;
}

/** A modal that is open for as long as it is mounted. An element marked `data-autofocus` gets the focus. */
export function Dialog({ title, onClose, footer, width = 'w-xl', children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      className={clsx(
        'mx-auto mt-[9vh] max-h-[82vh] max-w-[92vw] flex-col rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-[#0008] open:flex',
        width,
      )}
    >
      <header className="flex shrink-0 items-center justify-between gap-3 border-b py-2.5 pr-2.5 pl-4">
        <h2 className="truncate font-semibold">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="flex min-h-0 flex-col gap-3 overflow-auto p-4">{children}</div>
      {footer && (
        <footer className="flex shrink-0 items-center justify-end gap-2 border-t px-4 py-3">{footer}</footer>
      )}
    </dialog>
  );
}
