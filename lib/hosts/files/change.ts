import { createHash, randomUUID } from 'node:crypto';
import { accessSync, constants, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { LoupeError, messageOf } from '../../errors';
import { dataFolder } from '../../runtime/paths';
import { ConfigFile, readConfigText } from './config-file';

/** A file's whole text before and after. Undefined means that there is no such file. */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

/** A file to edit, which starts empty where there is none yet. */
export function openForChange(path: string): { file: ConfigFile; before: string | undefined } {
  const before = readConfigText(path);
  const empty = path.endsWith('.toml') ? '' : '{}\n';
  return { file: new ConfigFile(path, before?.trim() ? before : empty), before };
}

/** Identifies a set of changes, so that only what was previewed is applied. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

export function changedMeanwhile(file: string): LoupeError {
  return new LoupeError(
    'conflict',
    `${file} changed after the preview, so nothing was written.`,
    'Look at the new preview and try again. A running host may be rewriting the file.',
  );
}

/** Backups hold the file's secrets, so they go in the owner-only data folder and never beside a project. */
function backUp(file: string, text: string): string {
  const folder = join(dataFolder(), 'backups');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replace(/[:.]/g, '-');
  const path = join(folder, `${time}-${randomUUID().slice(0, 4)}-${basename(file)}`);
  writeFileSync(path, text, { mode: 0o600, flag: 'wx', flush: true });
  return path;
}

function write({ file, before, after }: FileChange): void {
  if (after === undefined) return rmSync(file);
  mkdirSync(dirname(file), { recursive: true });
  // An existing file keeps its mode and owner, and a link stays a link.
  writeFileAtomic.sync(file, after, before === undefined ? { mode: 0o600 } : {});
}

/** Writes the changes and returns the backups' paths. Nothing is written if any file is no longer as it was read. */
export function applyChanges(changes: FileChange[]): string[] {
  try {
    const backups = changes.flatMap(({ file, before }) => (before === undefined ? [] : backUp(file, before)));
    for (const { file, before } of changes) {
      if (readConfigText(file) !== before) throw changedMeanwhile(file);
      // Renaming over a read-only file would succeed, against its owner's wish.
      if (before !== undefined) accessSync(file, constants.W_OK);
    }
    changes.forEach(write);
    return backups;
  } catch (error) {
    if (error instanceof LoupeError) throw error;
    throw new LoupeError(
      'storage',
      `Cannot write the change: ${messageOf(error)}.`,
      "Check the file's permissions and the free disk space.",
    );
  }
}
