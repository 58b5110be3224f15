import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/states';
import { plural } from '@/lib/format';
import { draftText } from '@/lib/forms/unparsed';
import type { Draft } from './use-draft';

const MAX_PREVIEW_LENGTH = 2000;
const BAR = 'flex shrink-0 items-center justify-between gap-2 rounded-none !py-1.5';

interface DraftFooterProps {
  draft: Draft;
  /** How many issues held the last call back and are still there. */
  refusedFor: number;
  /** Absent when there is nothing that could be sent. */
  onSendAnyway?: () => void;
}

/** Why a call was not sent, and exactly what will be. */
export function DraftFooter({ draft, refusedFor, onSendAnyway }: DraftFooterProps): ReactNode {
  const text = draftText(draft.value);
  return (
    <>
      {draft.undoReplace && (
        <Notice tone="neutral" className={BAR}>
          What was in the form has been replaced.
          <Button size="sm" className="text-ink" onClick={draft.undoReplace}>
            Undo
          </Button>
        </Notice>
      )}
      {refusedFor > 0 && (
        <Notice tone="bad" className={BAR}>
          <span role="alert">Not sent: {plural(refusedFor, 'problem')} to correct.</span>
          {onSendAnyway && (
            <Button
              size="sm"
              className="text-ink"
              title="Test how the server takes invalid arguments"
              onClick={onSendAnyway}
            >
              Send anyway
            </Button>
          )}
        </Notice>
      )}
      <div className="flex shrink-0 items-start gap-2 border-t bg-sunken py-1 pr-1.5 pl-3">
        <span className="caption mt-1.25">Sends</span>
        <pre
          role="group"
          aria-label="Preview"
          tabIndex={0}
          className="my-1 max-h-13.5 min-w-0 flex-1 overflow-auto font-mono text-xs leading-4.5 break-all whitespace-pre-wrap text-muted"
        >
          {text.length > MAX_PREVIEW_LENGTH
            ? `${text.slice(0, MAX_PREVIEW_LENGTH)}… (the JSON view has the rest)`
            : text}
        </pre>
        <CopyButton text={text} />
      </div>
    </>
  );
}
