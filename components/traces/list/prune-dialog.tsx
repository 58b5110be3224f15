import { type ReactNode, useState } from 'react';
import { formatBytes, plural } from '@/lib/format';
import { useApi, useApiAction } from '../../api/hooks';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Field, Select } from '../../ui/input';
import { Notice, ProblemView } from '../../ui/states';

const DAY_MS = 86_400_000;

const CHOICES: Array<[label: string, olderThanMs?: number]> = [
  ['No traces: only shrink the file'],
  ['Traces older than 90 days', 90 * DAY_MS],
  ['Traces older than 30 days', 30 * DAY_MS],
  ['Traces older than 7 days', 7 * DAY_MS],
  ['Traces older than a day', DAY_MS],
  ['All traces', 0],
];

export function PruneDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [choice, setChoice] = useState(0);
  const plan = useApi('traces.prunable', { olderThanMs: CHOICES[choice]?.[1] }, { gcTime: 0 });
  const prune = useApiAction('traces.prune');
  const { traceIds = [], bytes = 0 } = plan.data ?? {};
  const problem = plan.error ?? prune.error;
  const footer = (
    <>
      <Button onClick={onClose}>{prune.data ? 'Done' : 'Cancel'}</Button>
      {!prune.data && (
        <Button
          variant={traceIds.length > 0 ? 'danger' : 'primary'}
          disabled={!plan.data || prune.isPending}
          onClick={() => prune.mutate({ traceIds })}
        >
          {traceIds.length > 0
            ? `Delete ${plural(traceIds.length, 'trace')} (${formatBytes(bytes)})`
            : 'Shrink the file'}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title="Free space" width="w-md" onClose={onClose} footer={footer}>
      {prune.data ? (
        <Notice tone="good">
          Freed {formatBytes(prune.data.freedBytes)}. The store now takes {formatBytes(prune.data.storeBytes)}
          .
        </Notice>
      ) : (
        <Field label="Delete" hint="Starred traces, and those being recorded, always stay.">
          {(control) => (
            <Select
              {...control}
              data-autofocus
              value={choice}
              onChange={(event) => setChoice(Number(event.target.value))}
            >
              {CHOICES.map(([label], index) => (
                <option key={label} value={index}>
                  {label}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
      {problem && <ProblemView problem={problem} />}
    </Dialog>
  );
}
