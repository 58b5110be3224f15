import { join } from 'node:path';
import { NewerStoreError, openDatabase, type Store } from '@/prisma-free-db/database';
import { LoupeError, messageOf, systemCodeOf } from '../errors';
import { dataFolder } from './paths';

export function storePath(): string {
  return join(dataFolder(), 'loupe.db');
}

export function isLockError(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED)/.test(systemCodeOf(error) ?? '');
}

function hintFor(error: unknown): string {
  if (error instanceof NewerStoreError) return 'Update Loupe, or set MCP_LOUPE_HOME to another folder.';
  const code = systemCodeOf(error) ?? '';
  if (/FULL|ENOSPC/.test(code)) return 'Free some disk space, then try again.';
  if (isLockError(error)) return 'Another program is writing to it. Try again when it has finished.';
  if (/CORRUPT|NOTADB/.test(code))
    return 'Move loupe.db away to start afresh; `sqlite3 loupe.db .recover` can rescue its content.';
  return 'Check the permissions of the data folder, or set MCP_LOUPE_HOME to another one.';
}

export function storageError(error: unknown): LoupeError {
  const place = process.env.MCP_LOUPE_HOME ? ` in ${process.env.MCP_LOUPE_HOME}` : '';
  return new LoupeError(
    'storage',
    `Cannot use Loupe's database${place}: ${messageOf(error)}.`,
    hintFor(error),
  );
}

/** Opens the user's database. Each thread needs its own connection. */
export function openStore(options?: { lockWaitMs: number }): Store {
  try {
    return openDatabase(storePath(), options);
  } catch (error) {
    throw storageError(error);
  }
}
