import type { editor } from 'monaco-editor/editor';

export interface EditorHandle {
  /** Puts the cursor there. Both count from 1. */
  goTo: (line: number, column?: number) => void;
  /** Scrolls to a line and selects it, and leaves the focus where it is. */
  showLine: (line: number) => void;
  /** Types over the selection, as one step to undo. Before the first focus, it adds to the end. */
  insert: (text: string) => void;
}

export function handleOf(view: editor.ICodeEditor): EditorHandle {
  let hasCursor = false;
  view.onDidFocusEditorText(() => (hasCursor = true));
  return {
    goTo(lineNumber, column = 1) {
      view.setPosition({ lineNumber, column });
      view.revealLineInCenterIfOutsideViewport(lineNumber);
      view.focus();
    },
    showLine(line) {
      view.setSelection({ startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: Infinity });
      view.revealLineInCenterIfOutsideViewport(line);
    },
    insert(text) {
      const end = view.getModel()?.getFullModelRange().getEndPosition();
      if (!hasCursor && end) view.setPosition(end);
      const range = view.getSelection();
      if (!range) return;
      view.pushUndoStop();
      view.executeEdits('insert', [{ range, text, forceMoveMarkers: true }]);
      view.pushUndoStop();
      view.focus();
    },
  };
}
