import type { editor, IDisposable } from 'monaco-editor/editor';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import type { JsonValue } from '@/lib/json/value';
import { monaco, registerWorker } from './monaco';

registerWorker('json', () => new Worker(new URL('./json-worker.ts', import.meta.url), { type: 'module' }));

const schemasByFile = new Map<string, unknown>();

/** Monaco's worker has no time limit for a pattern, and would render a server's Markdown. */
function withoutUntrustedKeywords(schema: JsonValue): unknown {
  try {
    const text = JSON.stringify(schema, (key, value) => {
      const isUntrusted =
        typeof value === 'string'
          ? /^(pattern|markdownDescription|\$schema)$/.test(key)
          : /^(patternProperties|markdownEnumDescriptions)$/.test(key);
      return isUntrusted ? undefined : value;
    });
    return JSON.parse(text);
  } catch {
    // It nests too deeply to copy, which the form reports.
    return {};
  }
}

function publishSchemas(): void {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    comments: 'error',
    trailingCommas: 'error',
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    // The schema is here for completion and hovers. Its errors come from Loupe's own check, as marks.
    schemaValidation: 'ignore',
    schemas: [...schemasByFile].map(([file, schema]) => ({
      uri: `${file}.schema`,
      fileMatch: [file],
      schema,
    })),
  });
}

export function attachJson(model: editor.ITextModel, schema?: JsonValue): IDisposable {
  const file = model.uri.toString();
  if (schema !== undefined) schemasByFile.set(file, withoutUntrustedKeywords(schema));
  publishSchemas();
  if (!model.isDisposed()) monaco.editor.setModelLanguage(model, 'json');
  return { dispose: () => schemasByFile.delete(file) };
}
