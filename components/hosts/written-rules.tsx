import { FilePen, ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { GATE_LABELS, RULE_GATES, type RuleGate, type ToolChoice } from '@/lib/hosts/model';
import { useApi, useApiAction } from '../api/hooks';
import { Button } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { ChangeDialog } from './change-dialog';
import { Notes, Snippet } from './parts';

const TABS = RULE_GATES.map((id) => ({ id, label: GATE_LABELS[id] }));

function MergeDialog({
  gate,
  choices,
  onClose,
}: {
  gate: RuleGate;
  choices: ToolChoice[];
  onClose: () => void;
}): ReactNode {
  const preview = useApi('hosts.rules', { gate, choices });
  const apply = useApiAction('hosts.applyRules');
  return (
    <ChangeDialog
      title={`Write the rules for ${GATE_LABELS[gate]}`}
      preview={preview.data}
      problem={preview.error ?? apply.error}
      isWriting={apply.isPending}
      outcome={
        apply.data && {
          ...apply.data,
          message: 'The rules are written. The Permissions view shows their effect.',
        }
      }
      onApply={(digest) => apply.mutate({ gate, choices, digest }, { onError: () => void preview.refetch() })}
      onClose={onClose}
    />
  );
}

/** The choices in each host's own syntax. */
export function WrittenRules({ choices }: { choices: ToolChoice[] }): ReactNode {
  const [gateText, setGate] = useUrlState<RuleGate>('for', 'claude-code');
  const gate = RULE_GATES.find((known) => known === gateText) ?? 'claude-code';
  const [isMerging, setIsMerging] = useState(false);
  const hasChoices = choices.length > 0;
  const query = useApi('hosts.rules', hasChoices ? { gate, choices } : undefined, {
    topics: ['hosts'],
    keepPrevious: true,
    gcTime: 0,
  });
  const rules = hasChoices ? query.data : undefined;
  return (
    <Pane aria-label="Rules">
      <Toolbar className="justify-between">
        <Tabs label="Host" tabs={TABS} value={gate} onChange={setGate} />
        <Button
          variant="primary"
          icon={FilePen}
          disabled={!rules?.diffs.length}
          onClick={() => setIsMerging(true)}
        >
          Write…
        </Button>
      </Toolbar>
      {!hasChoices && (
        <Empty icon={ListChecks} title="Nothing is chosen yet">
          Choose allow, ask or deny for a tool, and its rule shows here in each host's syntax.
        </Empty>
      )}
      {query.error && <ProblemView problem={query.error} className="m-3" />}
      {hasChoices && !rules && !query.error && <Loading />}
      {rules && (
        <div
          role="group"
          aria-label="Written rules"
          tabIndex={0}
          className="flex flex-col gap-3 overflow-auto p-4"
        >
          <Notes notes={rules.notes} />
          {rules.snippets.map((snippet) => (
            <Snippet key={snippet.file} {...snippet} />
          ))}
          {rules.diffs.length === 0 && (
            <p className="text-sm text-muted">There is nothing to change in this host's files.</p>
          )}
        </div>
      )}
      {isMerging && <MergeDialog gate={gate} choices={choices} onClose={() => setIsMerging(false)} />}
    </Pane>
  );
}
