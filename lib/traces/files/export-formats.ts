export const EXPORT_FORMATS = ['trace', 'har', 'otlp'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXTENSIONS: Record<ExportFormat, string> = { trace: '.jsonl', har: '.har', otlp: '.otlp.json' };

/** A name that every file system takes. */
export function exportFileName(traceName: string, format: ExportFormat): string {
  const stem = Array.from(traceName.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+|-+$/g, ''));
  return (stem.slice(0, 60).join('') || 'trace') + EXTENSIONS[format];
}
