import { type ReactNode, useEffect, useState } from 'react';
import type { ActiveCall } from '@/lib/api/calls';
import { formatDuration } from '@/lib/format';
import { useApiAction } from '../api/hooks';
import { Badge, type Tone } from '../ui/badge';
import { ProgressBar } from '../ui/bars';
import { Button } from '../ui/button';
import { Loading } from '../ui/states';
import { useActivity } from './use-activity';

const SHOWN_STATUSES = 12;
const TASK_TONES: Record<string, Tone> = {
  working: 'info',
  input_required: 'warn',
  completed: 'good',
  failed: 'bad',
};

function Elapsed({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="shrink-0 text-faint tabular-nums">{formatDuration(Math.max(10, now - since))}</span>
  );
}

function progressText({ progress, task }: ActiveCall): string {
  if (!progress) return task ? 'Running as a task' : 'Waiting for the server';
  return (
    progress.message ?? [progress.progress, progress.total].filter((part) => part !== undefined).join(' of ')
  );
}

export function ActiveCallView({ call }: { call: ActiveCall }): ReactNode {
  const cancel = useApiAction('calls.cancel');
  const { traceId, seq, progress, task, startedAt } = call;
  const isAsking = useActivity().questions.some(
    (question) => question.traceId === traceId && question.callSeq === seq,
  );
  return (
    <div className="flex flex-col gap-2 text-sm">
      {!call.isDone && (
        <>
          <ProgressBar
            label="Progress"
            share={progress?.total ? progress.progress / progress.total : undefined}
          />
          <div className="flex items-center gap-3">
            <span className="mr-auto truncate text-muted">
              {isAsking ? 'Waiting for your answer, under Activity' : progressText(call)}
            </span>
            <Elapsed since={startedAt} />
            <Button size="sm" onClick={() => cancel.mutate({ traceId, seq })}>
              {task && cancel.isSuccess ? 'Stop following' : 'Cancel'}
            </Button>
          </div>
        </>
      )}
      {task && (
        <ol aria-label="Status history" className="flex flex-col gap-1">
          {task.history.slice(-SHOWN_STATUSES).map(({ at, status, message }, index) => (
            <li key={index} className="flex items-center gap-2">
              <span className="w-14 shrink-0 text-right text-xs text-faint tabular-nums">
                {formatDuration(at - startedAt)}
              </span>
              <Badge tone={TASK_TONES[status]}>{status.replace('_', ' ')}</Badge>
              <span className="truncate text-muted">{message}</span>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}

/** A running call's progress, task history and Cancel button. */
export function CallProgress({ traceId, seq }: { traceId: string; seq: number }): ReactNode {
  const call = useActivity().calls.find((active) => active.traceId === traceId && active.seq === seq);
  if (!call) return <Loading>Waiting for the server</Loading>;
  return (
    <div className="p-3">
      <ActiveCallView call={call} />
    </div>
  );
}
