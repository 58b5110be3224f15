import { structuredPatch } from 'diff';
import type { Host } from './discover';
import { digestOf, type FileChange } from './files/change';
import { parseConfig } from './files/config-file';
import { secretsHider } from './preview-secrets';

const CONTEXT_LINES = 3;

export interface FileDiff {
  file: string;
  /** The lines of a unified diff, each starting with `@@`, a space, `-` or `+`. Secrets are hidden. */
  lines: string[];
}

export interface ChangePreview {
  diffs: FileDiff[];
  notes: string[];
  /** Sent back to apply exactly these changes. */
  digest: string;
}

export function previewOf(host: Host, changes: FileChange[], notes: string[]): ChangePreview {
  const diffs = changes.map(({ file, before = '', after = '' }) => {
    const hide = secretsHider(host, parseConfig(file, before));
    const { hunks } = structuredPatch(file, file, before, after, '', '', { context: CONTEXT_LINES });
    const lines = hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines
        .filter((line) => !line.startsWith('\\'))
        .map((line) => hide(line.replace(/\r$|\uFEFF/g, ''))),
    ]);
    return { file, lines };
  });
  return { diffs, notes, digest: digestOf(changes) };
}
