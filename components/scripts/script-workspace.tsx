import { Play, Square } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ScriptLimits } from '@/lib/scripts/limits';
import { useApi, useApiAction } from '../api/hooks';
import { useRemembered } from '../cost/use-remembered';
import type { EditorHandle } from '../editor/editor-handle';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Notice, ProblemView, Spinner } from '../ui/states';
import { useShortcut } from '../ui/use-shortcut';
import { useUrlState } from '../ui/use-url-state';
import { LimitsButton } from './limits-button';
import { RunPanel } from './run/run-panel';
import { SaveControls } from './save-controls';
import { ScriptEditor } from './script-editor';
import { Sidebar } from './sidebar/sidebar';
import { ToolPicker } from './sidebar/tool-picker';
import { type Script, type ScriptDraft, savedKey, useScriptDraft } from './use-script-draft';
import { useScriptServers } from './use-script-servers';

interface ScriptWorkspaceProps {
  /** Names its draft and its consent in the browser's storage. */
  draftKey: string;
  name: string;
  isSaved?: boolean;
  original: Script;
  known: ServerView[];
  banner?: (draft: ScriptDraft) => ReactNode;
}

function consentKey(draftKey: string): string {
  return `script-allowed:${draftKey}`;
}

export function ScriptWorkspace(props: ScriptWorkspaceProps): ReactNode {
  const { draftKey, name, isSaved = false, known } = props;
  const draft = useScriptDraft(draftKey, props.original);
  const { source, serverIds } = draft;
  const servers = useScriptServers(serverIds, known);
  // Consent is for one script in one tab, and is never saved with it.
  const [allowed, setAllowed] = useRemembered<string[]>(sessionStorage, consentKey(draftKey), []);
  const keepConsentFor = (saved: string): void =>
    sessionStorage.setItem(consentKey(savedKey(saved)), JSON.stringify(allowed));
  const [limits, setLimits] = useRemembered<Partial<ScriptLimits>>(localStorage, 'script-limits', {});
  const editor = useRef<EditorHandle>(undefined);
  const runButton = useRef<HTMLButtonElement>(null);

  const [runId, setRunId] = useUrlState('run');
  const [, setCall] = useUrlState('call');
  const runKey = runId ? { traceId: runId } : undefined;
  const run = useApi('scripts.run', runKey, { topics: ['scripts', 'traces'], gcTime: 2000 });
  const start = useApiAction('scripts.start', ({ traceId }) => {
    setCall('');
    setRunId(traceId);
  });
  const stop = useApiAction('scripts.stop');
  const canStop = run.data?.canStop === true;
  const isStarting = start.isPending || (start.isSuccess && run.isLoading);
  const begin = (): void => {
    if (!canStop && !isStarting)
      start.mutate({ name: name.slice(0, 100), source, serverIds, allowed, limits });
  };
  const end = (): void => runKey && stop.mutate(runKey);
  useShortcut('mod+enter', begin);
  useShortcut('mod+.', end);

  const ranSource = useApi('scripts.source', runKey).data;

  return (
    <Split name="scripts" sizes={[26, 74]}>
      <Sidebar draftKey={draftKey} runId={runId}>
        <ToolPicker
          known={known}
          servers={servers}
          onServersChange={(ids) => draft.edit({ serverIds: ids })}
          allowed={allowed}
          onAllowedChange={setAllowed}
          onInsert={(code) => editor.current?.insert(code)}
        />
      </Sidebar>
      <div className="flex h-full flex-col">
        <Split name="script-run" direction="vertical" sizes={[48, 52]}>
          <Pane aria-label="Script">
            <Toolbar className="gap-1.5">
              <h1 className="truncate font-semibold">{name}</h1>
              {draft.isEdited && <Badge title="Kept in this browser until you save it">Draft</Badge>}
              <span className="flex-1" />
              <SaveControls name={name} isSaved={isSaved} draft={draft} onSavedAs={keepConsentFor} />
              <LimitsButton limits={limits} onChange={setLimits} />
              {canStop && (
                <Button variant="danger" icon={Square} title="Stop (Ctrl+.)" onClick={end}>
                  Stop
                </Button>
              )}
              <Button
                ref={runButton}
                variant="primary"
                title="Run (Ctrl+Enter)"
                aria-disabled={canStop || isStarting}
                className="aria-disabled:opacity-50"
                onClick={begin}
              >
                {canStop || isStarting ? <Spinner /> : <Play size={14} aria-hidden />}
                Run
              </Button>
            </Toolbar>
            {props.banner?.(draft)}
            {draft.isAtRisk && (
              <Notice tone="warn" className="rounded-none">
                The browser has no room for this draft. Save it before you reload.
              </Notice>
            )}
            {start.error && <ProblemView problem={start.error} className="rounded-none" />}
            <ScriptEditor
              editor={editor}
              source={source}
              servers={servers}
              failure={ranSource === source ? run.data?.failure : undefined}
              onChange={(text) => draft.edit({ source: text })}
              onRun={begin}
              onLeave={() => runButton.current?.focus()}
            />
          </Pane>
          <RunPanel
            key={runId}
            traceId={runId || undefined}
            run={run}
            onStop={end}
            isOutdated={ranSource !== undefined && ranSource !== source}
            onShowLine={(line) => editor.current?.showLine(line)}
          />
        </Split>
      </div>
    </Split>
  );
}
