import clsx from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';
import { useMonaco } from './use-monaco';

interface DiffEditorProps {
  label: string;
  before: string;
  after: string;
  language?: 'json' | 'plaintext';
  /** Must give it a height. */
  className?: string;
}

/** Two texts, side by side where there is room. Monaco compares them in its worker, and folds what is the same. */
export function DiffEditor({
  label,
  before,
  after,
  language = 'json',
  className,
}: DiffEditorProps): ReactNode {
  const { loaded, standIn } = useMonaco();
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!loaded || !host.current) return;
    const { monaco, sharedOptions } = loaded;
    const original = monaco.editor.createModel(before);
    const modified = monaco.editor.createModel(after);
    if (language === 'json')
      void import('./json-language').then(({ attachJson }) =>
        [original, modified].map((model) => attachJson(model)),
      );
    const view = monaco.editor.createDiffEditor(host.current, {
      ...sharedOptions(),
      readOnly: true,
      renderOverviewRuler: false,
      hideUnchangedRegions: { enabled: true },
      ignoreTrimWhitespace: false,
      wordWrap: 'on',
    });
    for (const [side, ariaLabel] of [
      [view.getOriginalEditor(), `${label}, before`],
      [view.getModifiedEditor(), `${label}, after`],
    ] as const) {
      side.updateOptions({ ariaLabel });
      // The diff editor blanks a side's label whenever it changes another option.
      side.onDidChangeConfiguration(() => side.updateOptions({ ariaLabel }));
    }
    const comparison = view.createViewModel({ original, modified });
    view.setModel(comparison);
    return () => {
      view.setModel(null);
      for (const part of [comparison, view, original, modified]) part.dispose();
    };
  }, [loaded, label, before, after, language]);

  return (
    <div className={clsx('relative min-h-0 min-w-0', className)}>
      {standIn || <div ref={host} className="absolute inset-0" />}
    </div>
  );
}
