import { CircleCheck, CircleX, Info } from 'lucide-react';
import { type ReactNode, type RefObject, useMemo } from 'react';
import type { ScriptFailure } from '@/lib/scripts/report';
import { useApi } from '../api/hooks';
import type { EditorMark } from '../editor/code-editor';
import type { EditorHandle } from '../editor/editor-handle';
import { TypeScriptEditor } from '../editor/typescript-editor';
import { Kbd } from '../ui/layout';
import { Spinner } from '../ui/states';
import { useSettled } from '../ui/use-settled';
import type { ScriptServers } from './use-script-servers';

const CHECK_DELAY_MS = 250;

interface ScriptEditorProps {
  editor: RefObject<EditorHandle | undefined>;
  source: string;
  servers: ScriptServers;
  /** How this very text failed when it ran. */
  failure?: ScriptFailure;
  onChange: (source: string) => void;
  onRun: () => void;
  /** Escape, since Tab indents. */
  onLeave: () => void;
}

function markOfFailure(source: string, failure: ScriptFailure | undefined): EditorMark[] {
  if (failure?.line === undefined || failure.kind === 'type') return [];
  const lines = source.split('\n').slice(0, failure.line);
  const end = lines.join('\n').length;
  return [{ start: end - (lines.at(-1)?.trimStart().length ?? 0), end, message: failure.message }];
}

/** The editor, over what the check says of its text. */
export function ScriptEditor(props: ScriptEditorProps): ReactNode {
  const { editor, source, servers, failure } = props;
  const { connections } = servers;
  const settled = useSettled(source, CHECK_DELAY_MS);
  const input = settled === undefined ? undefined : { source: settled, connections };
  const check = useApi('scripts.check', input, { topics: ['lists'], keepPrevious: true, gcTime: 2000 });
  const isCurrent = settled === source && !check.isPlaceholderData && check.data !== undefined;
  const diagnostics = check.data;
  const marks = useMemo(
    () => (isCurrent && diagnostics?.length ? diagnostics : markOfFailure(source, failure)),
    [isCurrent, diagnostics, source, failure],
  );

  const verdict = (): [icon: ReactNode, text: string] => {
    if (check.error) return [<CircleX key="icon" size={13} className="text-bad" />, check.error.message];
    if (!isCurrent) return [<Spinner key="icon" />, 'Checking…'];
    if (diagnostics?.length)
      return [<CircleX key="icon" size={13} className="text-bad" />, 'It cannot run yet'];
    if (!connections)
      return [<Info key="icon" size={13} />, 'Types are checked once its servers are connected'];
    return [<CircleCheck key="icon" size={13} className="text-good" />, 'No errors'];
  };
  const [icon, text] = verdict();

  return (
    <>
      <div className="flex min-h-0 flex-1" onKeyDown={({ key }) => key === 'Escape' && props.onLeave()}>
        <TypeScriptEditor
          ref={editor}
          label="Script source"
          value={source}
          declarations={servers.types.data?.declarations ?? ''}
          marks={marks}
          onChange={props.onChange}
          onSubmit={props.onRun}
          className="flex-1"
        />
      </div>
      {diagnostics && diagnostics.length > 0 && (
        <ul aria-label="Errors" className="max-h-[30%] shrink-0 overflow-auto border-t text-sm">
          {diagnostics.map(({ line, column, message }, index) => (
            <li key={index}>
              <button
                type="button"
                onClick={() => editor.current?.goTo(line, column)}
                className="flex w-full cursor-pointer gap-2 px-3 py-1 text-left hover:bg-hover"
              >
                <span className="shrink-0 font-medium text-bad tabular-nums">Line {line}</span>{' '}
                <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">{message}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="flex h-6.5 shrink-0 items-center gap-1.5 border-t px-3 text-xs text-faint">
        {icon}
        <span className="flex-1 truncate">{text}</span>
        <span className="shrink-0">
          <Kbd>Ctrl Space</Kbd> complete · <Kbd>Ctrl Enter</Kbd> run · <Kbd>Esc</Kbd> leave
        </span>
      </div>
    </>
  );
}
