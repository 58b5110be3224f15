import { Link2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { excerpt } from '@/lib/format';
import { tryParseJson } from '@/lib/json/exact';
import { isJsonObject } from '@/lib/json/value';
import type { Link } from '@/lib/replay/handles/links';
import { stepTitle } from '@/lib/replay/report';
import type { PlanRow } from '@/lib/replay/views';
import { useApi } from '../api/hooks';
import { JsonEditor } from '../editor/json-editor';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/input';
import { Facts, Pane, Toolbar } from '../ui/layout';
import { Empty, Loading, Notice, ProblemView } from '../ui/states';
import type { PlanDraft } from './use-plan-draft';

function LinkLine({ link, onKeep }: { link: Link; onKeep: () => void }): ReactNode {
  const [source] = link.sources;
  return (
    <li className="flex items-start gap-2 text-sm">
      <Link2 size={14} aria-hidden className="mt-0.5 shrink-0 text-info" />
      <span className="min-w-0 flex-1 wrap-anywhere">
        <code>{link.path}</code>{' '}
        {link.isDoubtful ? 'is sent only if it is still what' : 'gets the live value that'} step{' '}
        {source?.step} gives at <code>{source?.path}</code>
      </span>
      <Button size="sm" title={`Send ${excerpt(link.recorded, 60)} in every step`} onClick={onKeep}>
        Keep as recorded
      </Button>
    </li>
  );
}

export function PlanStep({ row, draft }: { row: PlanRow; draft: PlanDraft }): ReactNode {
  const { traceId, seq, mappings, edits } = draft.query;
  // As recorded: the edit is laid over it here, so that typing fetches nothing.
  const { data: step, error } = useApi(
    'replay.step',
    { traceId, seq, mappings, step: row.number },
    { keepPrevious: true },
  );
  const [typed, setTyped] = useState(edits.find((edit) => edit.step === row.number)?.text);
  const isValid = (text: string): boolean => isJsonObject(tryParseJson(text));
  const edit = (text: string | undefined): void => {
    const changed = text === step?.text ? undefined : text;
    setTyped(changed);
    if (changed === undefined || isValid(changed)) draft.setEdit(row.number, changed);
  };
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!step) return <Loading />;
  const hasNotes = row.skipped || step.links.length + step.credentials.length + step.answers.length > 0;
  return (
    <Pane aria-label="Step">
      <Toolbar>
        <h2 className="min-w-0 flex-1 truncate text-sm font-medium">
          {row.number}. {stepTitle(row)}
        </h2>
        {typed !== undefined && (
          <Button size="sm" icon={Undo2} onClick={() => edit(undefined)}>
            Revert
          </Button>
        )}
        <Checkbox
          checked={!row.skipped}
          onChange={(event) => draft.setSent(row.number, event.target.checked)}
        >
          Send this step
        </Checkbox>
      </Toolbar>
      {hasNotes && (
        <div className="flex max-h-[45%] shrink-0 flex-col gap-2 overflow-auto border-b p-3">
          {row.skipped && <Notice tone="neutral">{row.skipped}</Notice>}
          <ul className="flex flex-col gap-2 empty:hidden">
            {step.links.map((link) => (
              <LinkLine
                key={link.path + link.recorded}
                link={link}
                onKeep={() => draft.setMappings([...mappings, { from: link.recorded, to: link.recorded }])}
              />
            ))}
          </ul>
          <Facts
            className="empty:hidden"
            rows={[
              ['Credentials', step.credentials.join(', ')],
              ['Recorded answers', step.answers.join('; ')],
            ]}
          />
        </div>
      )}
      {typed !== undefined && !isValid(typed) && (
        <Notice tone="warn" className="rounded-none">
          This is not a JSON object yet, so the step stays as it last was.
        </Notice>
      )}
      {step.text === undefined ? (
        <Empty title="Too large to edit here">
          It is sent as recorded. The command line's --edit takes a file.
        </Empty>
      ) : (
        <JsonEditor label="Arguments" value={typed ?? step.text} onChange={edit} className="flex-1" />
      )}
    </Pane>
  );
}
