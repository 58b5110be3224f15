import type { editor } from 'monaco-editor/editor';
import { type ReactNode, useCallback } from 'react';
import { CodeEditor, type EditorProps } from './code-editor';

const OPTIONS: editor.IEditorOptions = {
  acceptSuggestionOnCommitCharacter: false,
  suggest: { showWords: false },
  wordWrap: 'on',
};

/** `declarations` is the text of a `.d.ts` file with the globals that the script may use. */
export function TypeScriptEditor({
  declarations,
  ...rest
}: EditorProps & { declarations: string }): ReactNode {
  const attach = useCallback(
    async (model: editor.ITextModel) =>
      (await import('./typescript-language')).attachTypeScript(model, declarations),
    [declarations],
  );
  return <CodeEditor {...rest} extension="ts" attachLanguage={attach} options={OPTIONS} />;
}
