import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** Text to paste somewhere else. */
export function Snippet({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md bg-sunken py-1 pr-1 pl-3">
      <pre className="min-w-0 flex-1 py-1 text-xs whitespace-pre-wrap wrap-anywhere">{text}</pre>
      <CopyButton text={text} label={`Copy the ${label}`} />
    </div>
  );
}
