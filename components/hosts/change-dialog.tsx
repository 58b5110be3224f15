import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Problem } from '@/lib/errors';
import { HOST_LABELS } from '@/lib/hosts/model';
import type { ChangePreview, FileDiff } from '@/lib/hosts/preview';
import type { ServerRow } from '@/lib/hosts/rows';
import type { WrapAction } from '@/lib/hosts/views';
import { useApi, useApiAction } from '../api/hooks';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Loading, Notice, ProblemView } from '../ui/states';
import { Notes, PathText } from './parts';

const LINE_LOOKS: Record<string, string> = {
  '+': 'bg-good-soft text-good',
  '-': 'bg-bad-soft text-bad',
  '@': 'text-faint',
};

function DiffView({ diff: { file, lines } }: { diff: FileDiff }): ReactNode {
  return (
    <figure className="shrink-0 overflow-hidden rounded-md border">
      <figcaption className="border-b bg-sunken px-3 py-1 text-muted">
        <PathText file={file} />
      </figcaption>
      <pre className="py-1 font-mono text-xs whitespace-pre-wrap wrap-anywhere [tab-size:2]">
        {lines.map((line, index) => (
          <span key={index} className={clsx('block px-3', LINE_LOOKS[line.charAt(0)])}>
            {line}
          </span>
        ))}
      </pre>
    </figure>
  );
}

interface ChangeDialogProps {
  title: string;
  preview: ChangePreview | undefined;
  problem: Problem | null;
  isWriting: boolean;
  /** Set once the change is made. */
  outcome?: { message: string; backups: string[] };
  onApply: (digest: string) => void;
  onClose: () => void;
}

/** Shows a change to a host's files, and makes it when asked. */
export function ChangeDialog({
  title,
  preview,
  problem,
  isWriting,
  outcome,
  onApply,
  onClose,
}: ChangeDialogProps): ReactNode {
  // One button serves both steps, so that the focus stays in the dialog.
  const footer = (
    <>
      {!outcome && (
        <p className="mr-auto text-xs text-faint">
          Secrets are hidden here, and kept in the file. A backup is made first.
        </p>
      )}
      {!outcome && <Button onClick={onClose}>Cancel</Button>}
      <Button
        variant="primary"
        disabled={!outcome && !preview?.diffs.length}
        onClick={outcome ? onClose : () => preview && !isWriting && onApply(preview.digest)}
      >
        {outcome ? 'Done' : 'Make this change'}
      </Button>
    </>
  );
  return (
    <Dialog title={title} width="w-3xl" onClose={onClose} footer={footer}>
      {problem && <ProblemView problem={problem} />}
      {!preview && !problem && !outcome && <Loading />}
      {outcome ? (
        <div role="status" className="flex flex-col gap-2">
          <Notice tone="good">{outcome.message}</Notice>
          {outcome.backups.map((path) => (
            <p key={path} className="text-sm text-muted wrap-anywhere">
              The file as it was: <PathText file={path} />
            </p>
          ))}
        </div>
      ) : (
        <div role="group" aria-label="The change" tabIndex={0} className="flex flex-col gap-3">
          <Notes notes={preview?.notes ?? []} tone="info" />
          {preview?.diffs.map((diff) => (
            <DiffView key={diff.file} diff={diff} />
          ))}
        </div>
      )}
    </Dialog>
  );
}

export function WrapDialog({
  action,
  row,
  onClose,
}: {
  action: WrapAction;
  row: ServerRow;
  onClose: () => void;
}): ReactNode {
  const { id, name, host } = row;
  // No topics: the diff on screen must not change under the user, except after a refused write.
  const preview = useApi('hosts.previewWrap', { action, id }, { gcTime: 0 });
  const apply = useApiAction('hosts.applyWrap');
  const effect = action === 'wrap' ? 'its traffic shows under Traces' : 'it is no longer recorded';
  return (
    <ChangeDialog
      title={`${action === 'wrap' ? 'Record' : 'Stop recording'} ${name} in ${HOST_LABELS[host]}`}
      preview={preview.data}
      problem={preview.error ?? apply.error}
      isWriting={apply.isPending}
      outcome={
        apply.data && { ...apply.data, message: `Once ${HOST_LABELS[host]} restarts ${name}, ${effect}.` }
      }
      onApply={(digest) => apply.mutate({ action, id, digest }, { onError: () => void preview.refetch() })}
      onClose={onClose}
    />
  );
}
