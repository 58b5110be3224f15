import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { editor } from 'monaco-editor/editor';
import { type ReactNode, useCallback, useMemo } from 'react';
import { pointerKeys } from '@/lib/json/pointer';
import type { JsonValue } from '@/lib/json/value';
import { CodeEditor, type EditorMark, type EditorProps } from './code-editor';

interface PointedIssue {
  pointer: string;
  message: string;
  isWarning?: boolean;
}

// What is typed is what stands in the editor: nothing is closed or completed unasked. Tab leaves it.
const OPTIONS: editor.IEditorOptions = {
  autoClosingBrackets: 'never',
  autoClosingQuotes: 'never',
  autoSurround: 'never',
  acceptSuggestionOnCommitCharacter: false,
  quickSuggestions: { strings: true, other: true },
  suggest: { showWords: false },
  tabFocusMode: true,
  wordWrap: 'on',
};

/** Underlines the value at an issue's pointer, or the opening of the object that lacks it. */
function markFor(root: Node, { pointer, message, isWarning }: PointedIssue): EditorMark {
  let node = root;
  for (const key of pointerKeys(pointer)) {
    const child = findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]);
    if (!child) return { start: node.offset, end: node.offset + 1, message: `${key}: ${message}`, isWarning };
    node = child;
  }
  return { start: node.offset, end: node.offset + (node.children ? 1 : node.length), message, isWarning };
}

interface JsonEditorProps extends Omit<EditorProps, 'marks'> {
  /** Gives completion and hovers. */
  schema?: JsonValue;
  issues?: PointedIssue[];
}

export function JsonEditor({ schema, issues, ...rest }: JsonEditorProps): ReactNode {
  const attach = useCallback(
    async (model: editor.ITextModel) => (await import('./json-language')).attachJson(model, schema),
    [schema],
  );
  const marks = useMemo(() => {
    const root = issues?.length ? parseTree(rest.value) : undefined;
    return root && issues?.map((issue) => markFor(root, issue));
  }, [issues, rest.value]);
  return <CodeEditor {...rest} extension="json" attachLanguage={attach} options={OPTIONS} marks={marks} />;
}
