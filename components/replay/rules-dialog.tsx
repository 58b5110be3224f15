import type { ReactNode } from 'react';
import type { Mapping } from '@/lib/replay/mappings';
import type { ComparisonSummary } from '@/lib/replay/report';
import { callApi } from '../api/client';
import { useApiAction } from '../api/hooks';
import { Dialog } from '../ui/dialog';
import { ProblemView } from '../ui/states';
import { ChipList } from './chip-list';
import { MappingList } from './mapping-list';

interface RulesDialogProps {
  summary: ComparisonSummary;
  mappings: Mapping[];
  onMappings: (mappings: Mapping[]) => void;
  onClose: () => void;
}

export function RulesDialog({ summary, mappings, onMappings, onClose }: RulesDialogProps): ReactNode {
  const { serverName } = summary.before;
  const forget = useApiAction('replay.forgetRule');
  return (
    <Dialog title="Rules of the comparison" onClose={onClose}>
      <h3 className="text-sm font-medium">Ignore</h3>
      <p className="-mt-2 text-sm text-muted">
        A JSONPath, with <code>TOOL:</code> in front to limit it to one tool. It is saved for every trace of{' '}
        {serverName}, here and on the command line.
      </p>
      <ChipList
        noun="ignore rule"
        example="$..updatedAt"
        items={summary.ignoreRules}
        onAdd={(rule) => callApi('replay.saveRule', { serverName, rule })}
        onRemove={(index) => forget.mutate({ serverName, rule: summary.ignoreRules[index] ?? '' })}
      />
      {forget.error && <ProblemView problem={forget.error} />}
      <h3 className="mt-2 text-sm font-medium">Rewrite</h3>
      <p className="-mt-2 text-sm text-muted">
        Reads a path or value of the first trace as another, in this comparison only.
      </p>
      <MappingList mappings={mappings} onChange={onMappings} />
    </Dialog>
  );
}
