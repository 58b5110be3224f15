import { structuredPatch } from 'diff';
import { concealValue } from '../credentials/recognise';
import { concealTokenShapes } from '../credentials/token-shapes';
import type { Host } from './discover';
import { digestOf, type FileChange } from './files/change';
import { HIDDEN, withoutSecrets } from './secrets';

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

function secretsHider({ definitions }: Host): (line: string) => string {
  const values = definitions
    .flatMap(({ name, launch }) => (launch ? withoutSecrets(name, launch).secrets : []))
    .flatMap(({ value }) => [JSON.stringify(value).slice(1, -1), value])
    .filter((value) => value.length >= 4)
    .sort((a, b) => b.length - a.length);
  const hide = (_name: string, value: string): string => (/\$\{|^[A-Z_]+$/.test(value) ? value : HIDDEN);
  // Neighbouring lines can belong to another project's servers, which are known only by their look.
  return (line) => {
    const withoutKnown = values.reduce((text, value) => text.replaceAll(value, HIDDEN), line);
    return concealTokenShapes(concealValue('', withoutKnown, hide), hide);
  };
}

export function previewOf(host: Host, changes: FileChange[], notes: string[]): ChangePreview {
  const hide = secretsHider(host);
  const diffs = changes.map(({ file, before = '', after = '' }) => {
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
