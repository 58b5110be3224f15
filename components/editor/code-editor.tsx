import clsx from 'clsx';
import type { editor, IDisposable } from 'monaco-editor/editor';
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { type EditorHandle, handleOf } from './editor-handle';
import { useMonaco } from './use-monaco';

/** A stretch of the text to underline, by character offsets. */
export interface EditorMark {
  start: number;
  end: number;
  message: string;
  isWarning?: boolean;
}

export interface EditorProps {
  ref?: Ref<EditorHandle | undefined>;
  label: string;
  value: string;
  /** Without it the text is read-only. */
  onChange?: (text: string) => void;
  /** Ctrl+Enter or ⌘+Enter. */
  onSubmit?: () => void;
  marks?: EditorMark[];
  /** Must give it a height. */
  className?: string;
}

interface CodeEditorProps extends EditorProps {
  /** The file extension that the language's worker expects. */
  extension: string;
  /** Loads a language and applies it to the model. It runs again when its identity changes. */
  attachLanguage: (model: editor.ITextModel) => Promise<IDisposable>;
  /** Read once, when the editor is made. */
  options?: editor.IEditorOptions;
}

export function CodeEditor({ ref, ...props }: CodeEditorProps): ReactNode {
  const { value, marks, attachLanguage } = props;
  const { loaded, standIn } = useMonaco();
  const host = useRef<HTMLDivElement>(null);
  const [model, setModel] = useState<editor.ITextModel>();
  const [handle, setHandle] = useState<EditorHandle>();
  useImperativeHandle(ref, () => handle, [handle]);
  const isFollowingProps = useRef(false);
  const latest = useEffectEvent(() => props);

  useEffect(() => {
    if (!loaded || !host.current) return;
    const { monaco, sharedOptions } = loaded;
    const { label, extension, options, onChange } = latest();
    const created = monaco.editor.createModel(
      latest().value,
      'plaintext',
      monaco.Uri.parse(`file:///${crypto.randomUUID()}.${extension}`),
    );
    created.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    const view = monaco.editor.create(host.current, {
      ...sharedOptions(),
      ...options,
      model: created,
      ariaLabel: label,
      readOnly: !onChange,
    });
    created.onDidChangeContent(() => {
      if (!isFollowingProps.current) latest().onChange?.(created.getValue());
    });
    const submit = view.addAction({
      id: 'submit',
      label: 'Run',
      keybindings: [monaco.KeyMod.CtrlCmd | monaco.KeyCode.Enter],
      run: () => latest().onSubmit?.(),
    });
    setModel(created);
    setHandle(handleOf(view));
    return () => {
      submit.dispose();
      view.dispose();
      created.dispose();
    };
  }, [loaded]);

  useEffect(() => {
    if (!model || model.isDisposed()) return;
    const attached = attachLanguage(model);
    return () => void attached.then((language) => language.dispose());
  }, [model, attachLanguage]);

  // A layout effect, so that no keystroke can come between a render and this comparison.
  useLayoutEffect(() => {
    if (!model || model.isDisposed() || model.getValue() === value) return;
    isFollowingProps.current = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null);
    isFollowingProps.current = false;
  }, [model, value]);

  useEffect(() => {
    if (!loaded || !model || model.isDisposed()) return;
    const { editor: editors, MarkerSeverity, Range } = loaded.monaco;
    const markers = (marks ?? []).map(({ start, end, message, isWarning }) => ({
      ...Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)).toJSON(),
      message,
      severity: isWarning ? MarkerSeverity.Warning : MarkerSeverity.Error,
    }));
    editors.setModelMarkers(model, 'loupe', markers);
  }, [loaded, model, marks]);

  return (
    <div className={clsx('relative min-h-0 min-w-0', props.className)}>
      {standIn || <div ref={host} className="absolute inset-0" />}
    </div>
  );
}
