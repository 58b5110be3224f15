import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** Lends `work` a path in an owner-only folder, which is removed afterwards, or when the process exits. */
export async function withScratchFile<Result>(
  work: (path: string) => Promise<Result> | Result,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-loupe-'));
  const remove = (): void => {
    process.off('exit', remove);
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a file that is still open, and clears its temporary folder itself.
    }
  };
  process.on('exit', remove);
  try {
    return await work(join(folder, 'scratch'));
  } finally {
    remove();
  }
}

/** Saves a stream first, so that a slow sender cannot hold the store's lock. */
export function withSavedStream<Result>(
  stream: Readable,
  work: (path: string) => Promise<Result> | Result,
): Promise<Result> {
  return withScratchFile(async (path) => {
    await pipeline(stream, createWriteStream(path));
    return work(path);
  });
}
