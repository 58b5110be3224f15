import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ApiOutput } from '@/lib/api';
import { type Problem, toProblem } from '@/lib/errors';
import { formatBytes, plural } from '@/lib/format';
import { upload } from '../api/client';
import { tracePath } from '../traces/paths';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice, ProblemView, Spinner } from '../ui/states';

type Imported = ApiOutput<'files.import'>;
type Outcome = { imported: Imported } | { problem: Problem };

interface Props {
  files: File[];
  onClose: () => void;
}

function FileRow({
  file,
  outcome,
  onOpen,
}: {
  file: File;
  outcome?: Outcome;
  onOpen: (traceId: string) => void;
}): ReactNode {
  const imported = outcome && 'imported' in outcome ? outcome.imported : undefined;
  return (
    <li className="flex flex-col gap-2">
      <div className="flex min-h-7.5 items-center gap-3">
        <span className="min-w-0 flex-1 truncate text-sm font-medium">{file.name}</span>
        <span role="status" className="flex shrink-0 items-center gap-2 text-sm text-muted">
          {!outcome && <Spinner />}
          {!outcome && `Importing ${formatBytes(file.size)}…`}
          {outcome && (imported ? `Imported ${plural(imported.eventCount, 'event')}` : 'Not imported')}
        </span>
        {imported && (
          <Button
            variant="primary"
            aria-label={`Open ${imported.name}`}
            onClick={() => onOpen(imported.traceId)}
          >
            Open
          </Button>
        )}
      </div>
      {imported?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {outcome && 'problem' in outcome && <ProblemView problem={outcome.problem} />}
    </li>
  );
}

/** Imports the files in turn. A single one, with nothing to say about it, opens at once. */
export default function ImportDialog({ files, onClose }: Props): ReactNode {
  const router = useRouter();
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const open = (traceId: string): void => {
    onClose();
    router.push(tracePath(traceId));
  };
  const onOutcome = useEffectEvent((outcome: Outcome) => {
    const isPlain = files.length === 1 && 'imported' in outcome && outcome.imported.warnings.length === 0;
    if (isPlain) open(outcome.imported.traceId);
    else setOutcomes((earlier) => [...earlier, outcome]);
  });
  useEffect(() => {
    const closed = new AbortController();
    const importAll = async (): Promise<void> => {
      for (const file of files) {
        const outcome = await upload('files.import', { name: file.name }, file, closed.signal).then(
          (imported) => ({ imported }),
          (error) => ({ problem: toProblem(error) }),
        );
        if (closed.signal.aborted) return;
        onOutcome(outcome);
      }
    };
    void importAll();
    return () => closed.abort();
  }, [files]);

  const isBusy = outcomes.length < files.length;
  return (
    <Dialog
      title="Import"
      onClose={onClose}
      footer={<Button onClick={onClose}>{isBusy ? 'Cancel' : 'Done'}</Button>}
    >
      <ul className="flex flex-col gap-3">
        {files.map((file, index) => (
          <FileRow key={index} file={file} outcome={outcomes[index]} onOpen={open} />
        ))}
      </ul>
    </Dialog>
  );
}
