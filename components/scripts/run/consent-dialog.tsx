import { type MouseEvent, type ReactNode, useMemo } from 'react';
import { parseJson } from '@/lib/json/exact';
import type { ConsentAnswer } from '@/lib/scripts/permissions';
import { useApi, useApiAction } from '../../api/hooks';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { JsonTree } from '../../ui/json-tree';
import { Loading, ProblemView } from '../../ui/states';

interface ConsentDialogProps {
  traceId: string;
  id: number;
  onStop: () => void;
}

/** It may open under the user's typing, so no button has the focus. Closing it refuses. */
export function ConsentDialog({ traceId, id, onStop }: ConsentDialogProps): ReactNode {
  const { data: question, error } = useApi('scripts.question', { traceId, id }, { gcTime: 0 });
  const respond = useApiAction('scripts.answer');
  const send = (given: ConsentAnswer): void => respond.mutate({ traceId, id, answer: given });
  // The next question's buttons come up in the same place, so the end of a double click must not answer it.
  const answer =
    (given: ConsentAnswer) =>
    (click: MouseEvent): void => {
      if (click.detail <= 1) send(given);
    };
  const shown = useMemo(() => question && parseJson(question.argumentsJson), [question]);
  const problem = error ?? respond.error;
  const isIdle = question !== undefined && !respond.isPending && !respond.isSuccess;
  const footer = (
    <>
      <Button variant="ghost" className="mr-auto" onClick={onStop}>
        Stop the run
      </Button>
      <Button disabled={!isIdle} onClick={answer('no')}>
        Refuse
      </Button>
      <Button disabled={!isIdle} onClick={answer('run')}>
        Allow for this run
      </Button>
      <Button variant="primary" disabled={!isIdle} onClick={answer('once')}>
        Allow once
      </Button>
    </>
  );
  return (
    <Dialog title="Allow this call?" onClose={() => send('no')} footer={footer}>
      <p
        data-autofocus
        tabIndex={-1}
        className="min-h-4.5 shrink-0 text-sm text-muted outline-none wrap-anywhere"
      >
        {question && (
          <>
            The script wants to call <b className="font-semibold text-ink">{question.tool}</b> on{' '}
            <b className="font-semibold text-ink">{question.server}</b>, with these arguments.
          </>
        )}
      </p>
      {shown !== undefined && (
        <JsonTree label="Arguments" value={shown} className="max-h-72 rounded-md border bg-sunken p-2" />
      )}
      {!question && !error && <Loading />}
      {problem && <ProblemView problem={problem} />}
      <p className="text-xs text-faint">
        This call has not been sent. Tick a tool under Tools to stop being asked.
      </p>
    </Dialog>
  );
}
