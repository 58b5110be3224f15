import { libFileMap } from 'monaco-editor/languages/features/typescript/lib/lib';
import {
  type Diagnostic,
  type SourceFile,
  typescript as ts,
} from 'monaco-editor/languages/features/typescript/lib/typescriptServices';
import { placeholderFor, placeholdersIn } from '../credentials/placeholders';
import type { ScriptDiagnostic } from './report';

const MAX_DIAGNOSTICS = 20;
const MAX_MESSAGE_CHARS = 600;

// The compiler does not look into a `return` outside a function, so a script is checked as a function's body.
const OPENING = 'export {}; async function __script() {';

const OPTIONS = {
  strict: true,
  useUnknownInCatchVariables: false,
  target: ts.ScriptTarget.ESNext,
  lib: ['lib.es2023.d.ts'],
  types: [],
  noEmit: true,
};

const CANNOT_FIND_NAME = new Set([2304, 2552, 2580, 2584, 2591]);
const HOST_GLOBALS = /^(process|require|fetch|Buffer|window|document|Deno|Bun|XMLHttpRequest|WebSocket)$/;

/** The libraries and the latest declarations, parsed once. */
const parsed = new Map<string, SourceFile>();

function parse(name: string, text: string): SourceFile {
  let file = parsed.get(name);
  if (file?.text !== text) parsed.set(name, (file = ts.createSourceFile(name, text, OPTIONS.target)));
  return file;
}

function typeErrors(source: string, declarations: string): Diagnostic[] {
  const script = `${OPENING}${source}\n}`;
  const texts: Record<string, string> = { ...libFileMap, 'globals.d.ts': declarations, 'script.ts': script };
  // Binding writes into a file's tree, and the script's is bound against these declarations.
  parsed.delete('script.ts');
  const program = ts.createProgram(['globals.d.ts', 'script.ts'], OPTIONS, {
    getSourceFile: (name: string) => (texts[name] === undefined ? undefined : parse(name, texts[name])),
    fileExists: (name: string) => name in texts,
    readFile: (name: string) => texts[name],
    getDefaultLibFileName: () => 'lib.d.ts',
    getDefaultLibLocation: () => '',
    getCurrentDirectory: () => '',
    getCanonicalFileName: (name: string) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
  });
  return program
    .getSemanticDiagnostics(parse('script.ts', script))
    .map((diagnostic) => ({ ...diagnostic, start: (diagnostic.start ?? 0) - OPENING.length }));
}

function moduleStatements(file: SourceFile): Diagnostic[] {
  return file.statements
    .filter((statement) => /^(import|export|namespace)\b(?!\s*[(.=])/.test(statement.getText(file)))
    .map((statement) => ({
      code: 0,
      start: statement.getStart(file),
      length: statement.end - statement.getStart(file),
      messageText: 'A script has no imports, exports or namespaces. Use the global `servers`, and `return`.',
    }));
}

/** A script that was made from a trace may hold one, and a placeholder is never sent to a server. */
function maskedCredentials(source: string): Diagnostic[] {
  return placeholdersIn(source).map((name) => ({
    code: 0,
    start: source.indexOf(placeholderFor(name)),
    length: placeholderFor(name).length,
    messageText: `This stands for ${name}, which was masked in a trace. Put a value in its place.`,
  }));
}

/** Most tools declare no output, so an implied `any` is everywhere. It is an error only for a tool that does not exist. */
function isImpliedAny({ code }: Diagnostic, text: string): boolean {
  return code >= 7000 && code < 7100 && !/^servers?(\.\w+)?(\[(["'])[^"']*\3\])+$/.test(text);
}

function explain(diagnostic: Diagnostic, text: string): string {
  if (CANNOT_FIND_NAME.has(diagnostic.code) && HOST_GLOBALS.test(text))
    return `Cannot find name '${text}'. A script has no files, network or environment: only its tools.`;
  return ts.flattenDiagnosticMessageText(diagnostic.messageText, '\n').slice(0, MAX_MESSAGE_CHARS);
}

/** A script's syntax errors, or else its type errors. Without `declarations`, only its syntax is checked. */
export function diagnose(source: string, declarations?: string): ScriptDiagnostic[] {
  const file = ts.createSourceFile('script.ts', source, OPTIONS.target);
  const syntax =
    file.parseDiagnostics.length > 0
      ? file.parseDiagnostics
      : [...moduleStatements(file), ...maskedCredentials(source)];
  const found = syntax.length > 0 || declarations === undefined ? syntax : typeErrors(source, declarations);
  return found
    .flatMap((diagnostic): ScriptDiagnostic[] => {
      const start = Math.min(Math.max(diagnostic.start ?? 0, 0), source.length);
      const end = Math.min(start + (diagnostic.length ?? 0), source.length);
      const text = source.slice(start, end);
      if (isImpliedAny(diagnostic, text)) return [];
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      const kind = found === syntax ? 'syntax' : 'type';
      return [
        { kind, line: line + 1, column: character + 1, start, end, message: explain(diagnostic, text) },
      ];
    })
    .slice(0, MAX_DIAGNOSTICS);
}
