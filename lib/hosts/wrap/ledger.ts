import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StructuredPatch } from 'diff';
import writeFileAtomic from 'write-file-atomic';
import type { JsonObject } from '../../json/value';
import { dataFolder } from '../../runtime/paths';
import { digestOf } from '../files/change';
import type { KeyPath } from '../files/outline';

/** What a wrapped entry no longer shows about its original. Unwrapping works without it, though not to the byte. */
export interface WrapRecord {
  /** Each takes the wrapped file back to the original. The last needs no neighbouring line to be unchanged. */
  undo: StructuredPatch[];
  /** Where the wrapped entry started, to tell how far it has moved since. */
  line: number;
  /** The entry's transport keys before and after. */
  original: JsonObject;
  wrapped: JsonObject;
  /** For a private copy: how many steps of its path were there before, or -1 if not even the file was. */
  existingSteps?: number;
}

function recordPath(file: string, entry: KeyPath): string {
  return join(dataFolder(), 'backups', 'wraps', `${digestOf([file, entry])}.json`);
}

export function readWrapRecord(file: string, entry: KeyPath): WrapRecord | undefined {
  try {
    return JSON.parse(readFileSync(recordPath(file, entry), 'utf8'));
  } catch {
    return undefined;
  }
}

export function saveWrapRecord(file: string, entry: KeyPath, record: WrapRecord): void {
  const path = recordPath(file, entry);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, JSON.stringify(record), { mode: 0o600 });
}

export function forgetWrapRecord(file: string, entry: KeyPath): void {
  rmSync(recordPath(file, entry), { force: true });
}
