import type { editor, IDisposable } from 'monaco-editor/editor';
import 'monaco-editor/languages/definitions/typescript/register';
import {
  ModuleKind,
  ScriptTarget,
  typescriptDefaults,
} from 'monaco-editor/languages/features/typescript/register';
import { monaco, registerWorker } from './monaco';

registerWorker(
  'typescript',
  () => new Worker(new URL('./typescript-worker.ts', import.meta.url), { type: 'module' }),
);

const FORCE_MODULES = 3;

typescriptDefaults.setCompilerOptions({
  strict: true,
  target: ScriptTarget.ESNext,
  module: ModuleKind.ESNext,
  moduleDetection: FORCE_MODULES,
  lib: ['es2023'],
  allowNonTsExtensions: true,
});

// Errors come as marks from the check that a run makes, so the two can never disagree.
typescriptDefaults.setDiagnosticsOptions({
  noSemanticValidation: true,
  noSyntaxValidation: true,
  noSuggestionDiagnostics: true,
});

export function attachTypeScript(model: editor.ITextModel, declarations: string): IDisposable {
  const library = typescriptDefaults.addExtraLib(declarations, `${model.uri}.${crypto.randomUUID()}.d.ts`);
  if (!model.isDisposed()) monaco.editor.setModelLanguage(model, 'typescript');
  return library;
}
