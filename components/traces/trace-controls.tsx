import { Star, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '@/lib/format';
import { stateOfTrace } from '@/lib/traces/wording';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApiAction } from '../api/hooks';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { ProblemView } from '../ui/states';

type Listed = Pick<TraceRow, 'id' | 'name' | 'starred' | 'ending' | 'eventCount'>;

export function StateBadge({ trace }: { trace: Listed }): ReactNode {
  const state = stateOfTrace(trace);
  if (!state) return null;
  if (trace.ending === 'cut-off')
    return (
      <Badge tone="warn" title="Its recorder was killed, so the last events may be missing">
        {state}
      </Badge>
    );
  return <Badge tone={trace.ending === null ? 'good' : 'bad'}>{state}</Badge>;
}

export function StarButton({ trace }: { trace: Listed }): ReactNode {
  const label = useApiAction('traces.label');
  return (
    <IconButton
      icon={Star}
      label={`Star ${trace.name}`}
      title={label.error?.message ?? 'A starred trace is never pruned'}
      aria-pressed={trace.starred === 1}
      onClick={() => label.mutate({ traceId: trace.id, starred: !trace.starred })}
      className="aria-pressed:text-warn aria-pressed:*:fill-current"
    />
  );
}

export function DeleteButton({ trace, onDeleted }: { trace: Listed; onDeleted?: () => void }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const remove = useApiAction('traces.remove', () => {
    close();
    onDeleted?.();
  });
  return (
    <>
      <IconButton icon={Trash2} label={`Delete ${trace.name}`} onClick={() => setAsking(true)} />
      {isAsking && (
        <Dialog
          title={`Delete ${trace.name}?`}
          width="w-md"
          onClose={close}
          footer={
            <>
              <Button data-autofocus onClick={close}>
                Cancel
              </Button>
              <Button
                variant="danger"
                disabled={remove.isPending}
                onClick={() => remove.mutate({ traceIds: [trace.id] })}
              >
                Delete
              </Button>
            </>
          }
        >
          <p className="text-sm text-muted">
            Its {plural(trace.eventCount, 'event')} cannot be brought back.
          </p>
          {remove.error && <ProblemView problem={remove.error} />}
        </Dialog>
      )}
    </>
  );
}
