// The compiler inside Monaco is plain JavaScript, so it can be bundled, and it agrees with the editor.
// It comes without types. These are the parts that Loupe uses.

declare module 'monaco-editor/languages/features/typescript/lib/typescriptServices' {
  export interface Statement {
    getStart(file: SourceFile): number;
    getText(file: SourceFile): string;
    end: number;
  }
  export interface SourceFile {
    text: string;
    statements: Statement[];
    parseDiagnostics: Diagnostic[];
    getLineAndCharacterOfPosition(offset: number): { line: number; character: number };
  }
  export interface Diagnostic {
    code: number;
    start?: number;
    length?: number;
    messageText: unknown;
  }
  export const typescript: {
    ScriptTarget: { ESNext: number };
    createSourceFile(name: string, text: string, target: number): SourceFile;
    createProgram(
      roots: string[],
      options: object,
      host: object,
    ): { getSemanticDiagnostics(file: SourceFile): Diagnostic[] };
    flattenDiagnosticMessageText(message: unknown, newLine: string): string;
  };
}

declare module 'monaco-editor/languages/features/typescript/lib/lib' {
  export const libFileMap: Record<string, string>;
}
