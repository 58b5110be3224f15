import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { initialValue } from '@/lib/forms/edits';
import { readSchema } from '@/lib/forms/read-schema';
import { asString, valueAt } from '@/lib/json/value';
import { useApiAction } from '../api/hooks';
import { JsonEditor } from '../editor/json-editor';
import { DraftActions } from '../forms/draft-actions';
import { DraftFooter } from '../forms/draft-footer';
import { FieldMessages } from '../forms/field-notes';
import { DraftForm } from '../forms/schema-form';
import { ToolSummary } from '../forms/tool-summary';
import { useDraft } from '../forms/use-draft';
import { useIssues } from '../forms/use-issues';
import { useToolCall } from '../forms/use-tool-call';
import { ToolResults } from '../results/tool-results';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/input';
import { JsonTree } from '../ui/json-tree';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Notice, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useShortcut } from '../ui/use-shortcut';
import { useUrlState } from '../ui/use-url-state';
import type { ItemPanelProps } from './item-panel';

const VIEWS = [
  { id: 'form', label: 'Form' },
  { id: 'json', label: 'JSON' },
  { id: 'definition', label: 'Definition' },
] as const;

type View = (typeof VIEWS)[number]['id'];

function focusFirstIssue(form: HTMLFormElement | null): void {
  const field = form?.querySelector('[data-issue]')?.closest('[data-pointer]');
  field?.querySelector<HTMLElement>('input, textarea, select')?.focus({ preventScroll: true });
  field?.scrollIntoView({ block: 'nearest' });
}

/** A tool's arguments, as a form or as JSON, beside its result and its earlier runs. */
export function ToolPanel({ server, definition }: ItemPanelProps): ReactNode {
  const toolKey = { serverId: server.id, tool: asString(definition.name) ?? '' };
  const { inputSchema } = definition;
  const { root } = useMemo(() => readSchema(inputSchema ?? {}), [inputSchema]);
  const initial = useMemo(() => initialValue(root), [root]);
  const [view, setView] = useUrlState<View>('edit', 'form');
  const [asTask, setAsTask] = useState(false);
  const form = useRef<HTMLFormElement>(null);

  const draft = useDraft(`draft ${JSON.stringify([toolKey.serverId, toolKey.tool])}`, initial);
  const call = useToolCall(toolKey, draft);
  const { refusal } = call;
  const { issues, isSendable, schemaProblem } = useIssues(
    toolKey,
    draft.value,
    refusal,
    refusal !== undefined || view === 'json',
  );
  const example = useApiAction('forms.example', draft.replace);

  const run = (): void => void call.run({ asTask });
  useShortcut('mod+enter', () => document.querySelector('dialog[open]') ?? run());
  useEffect(() => refusal && focusFirstIssue(form.current), [refusal]);

  return (
    <Split name="request" sizes={[48, 52]}>
      <Pane aria-label="Request">
        <Toolbar>
          <h2 title={toolKey.tool} className="mr-auto truncate font-mono font-semibold">
            {toolKey.tool}
          </h2>
          {valueAt(definition, 'execution', 'taskSupport') === 'optional' && (
            <Checkbox
              className="shrink-0"
              checked={asTask}
              onChange={(event) => setAsTask(event.target.checked)}
            >
              As a task
            </Checkbox>
          )}
          <Button variant="primary" icon={Play} title="Ctrl+Enter" onClick={run}>
            Run
          </Button>
        </Toolbar>
        <Toolbar className="flex-wrap gap-y-0 pr-1.5">
          <Tabs label="Edit as" tabs={VIEWS} value={view} onChange={setView} />
          <DraftActions
            toolKey={toolKey}
            args={isSendable ? draft.value : undefined}
            onExample={() => example.mutate(toolKey)}
            onClear={() => draft.replace(initial)}
            onLoad={draft.replace}
          />
        </Toolbar>
        {example.error && (
          <ProblemView
            problem={{ message: `No example was found. ${example.error.message}` }}
            className="m-3"
          />
        )}
        {view === 'form' && (
          <form
            ref={form}
            noValidate
            onSubmit={(event) => {
              event.preventDefault();
              run();
            }}
            className="flex min-h-0 flex-1 flex-col gap-4 overflow-auto p-3 *:flex-none"
          >
            <ToolSummary definition={definition} />
            <DraftForm root={root} draft={draft.value} onChange={draft.edit} issues={issues} />
            {schemaProblem && (
              <Notice tone="warn">
                The arguments cannot be fully checked, and can still be sent. {schemaProblem}
              </Notice>
            )}
            {/* Enter in a box submits only a form that has a submit button. */}
            <input type="submit" hidden />
          </form>
        )}
        {view === 'json' && (
          <>
            <JsonEditor
              label="Arguments"
              className="flex-1"
              schema={inputSchema}
              issues={issues}
              value={draft.text()}
              onChange={draft.editText}
              onSubmit={run}
            />
            <div className="max-h-28 shrink-0 overflow-auto border-t px-3 py-1.5 empty:hidden">
              <FieldMessages pointer="" issues={issues} problems={schemaProblem ? [schemaProblem] : []} />
            </div>
          </>
        )}
        {view === 'definition' && <JsonTree label="Definition" value={definition} className="flex-1 p-3" />}
        <DraftFooter
          draft={draft}
          refusedFor={refusal ? issues.filter((issue) => !issue.isWarning).length : 0}
          onSendAnyway={isSendable ? () => call.run({ asTask, sendAnyway: true }) : undefined}
        />
      </Pane>
      <ToolResults
        server={server}
        tool={toolKey.tool}
        shown={call.shown}
        origin={call.origin}
        isStarting={call.isStarting}
        problem={call.problem}
        onShow={call.show}
        onRefill={call.refill}
      />
    </Split>
  );
}
