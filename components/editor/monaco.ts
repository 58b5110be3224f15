import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
import type { Theme } from '@/components/ui/use-theme';

// Monaco is large, so this module and the languages beside it are only ever reached through `import()`.

const languageWorkers = new Map<string, () => Worker>();

self.MonacoEnvironment = {
  getWorker: (_id, label) =>
    languageWorkers.get(label)?.() ??
    new Worker(new URL('./editor-worker.ts', import.meta.url), { type: 'module' }),
};

export function registerWorker(language: string, start: () => Worker): void {
  languageWorkers.set(language, start);
}

/** Builds the editor's theme from the page's own colours. */
export function applyTheme(theme: Theme): void {
  const styles = getComputedStyle(document.documentElement);
  // The CSS minifier shortens #ffffff to #fff, which Monaco refuses.
  const colour = (name: string): string =>
    styles
      .getPropertyValue(`--${name}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  const tokens = {
    'string.key.json': 'ink',
    'string.value.json': 'good',
    string: 'good',
    number: 'info',
    'keyword.json': 'warn',
    keyword: 'accent',
    comment: 'faint',
    type: 'info',
  };
  monaco.editor.defineTheme('loupe', {
    base: theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(tokens).map(([token, name]) => ({ token, foreground: colour(name) })),
    colors: {
      'editor.background': colour('surface'),
      'editor.foreground': colour('ink'),
      'editorLineNumber.foreground': colour('faint'),
      'editorLineNumber.activeForeground': colour('ink'),
      'editorWidget.background': colour('surface'),
      'editorWidget.border': colour('line-strong'),
      'editorError.foreground': colour('bad'),
      'editorWarning.foreground': colour('warn'),
    },
  });
  monaco.editor.setTheme('loupe');
}

export function sharedOptions(): monaco.editor.IEditorOptions {
  return {
    automaticLayout: true,
    bracketPairColorization: { enabled: false },
    editContext: false,
    fixedOverflowWidgets: true,
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--font-mono'),
    fontSize: 12.5,
    lineNumbersMinChars: 3,
    links: false,
    minimap: { enabled: false },
    overviewRulerLanes: 0,
    padding: { top: 8, bottom: 8 },
    renderLineHighlight: 'none',
    scrollBeyondLastLine: false,
    stickyScroll: { enabled: false },
    unicodeHighlight: { ambiguousCharacters: false, nonBasicASCII: false },
    unusualLineTerminators: 'off',
  };
}

export { monaco };
