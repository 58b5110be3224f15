import { createWriteStream, existsSync, realpathSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { LoupeError, messageOf, systemCodeOf } from '../../errors';
import type { ExportFormat } from './export-formats';
import { inChunks } from './exported';
import type { SpanOptions } from './spans';
import { traceFileLines } from './write';

export interface ExportOptions extends SpanOptions {
  format: ExportFormat;
}

async function piecesOf(store: Store, trace: TraceRow, options: ExportOptions): Promise<Iterable<string>> {
  if (options.format === 'har') return (await import('./har')).harPieces(store, trace);
  if (options.format === 'otlp') return (await import('./otlp')).otlpLines(store, trace, options);
  return traceFileLines(store, trace);
}

/** Streams the export, at the pace of `output`. */
export async function exportTrace(
  store: Store,
  trace: TraceRow,
  output: Writable,
  options: ExportOptions,
): Promise<void> {
  await pipeline(inChunks(await piecesOf(store, trace, options)), output);
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function exportTraceToFile(
  store: Store,
  trace: TraceRow,
  path: string,
  options: ExportOptions,
): Promise<void> {
  // A device or a pipe cannot be replaced, and a link should not be.
  const isSpecial = existsSync(path) && !statSync(path).isFile();
  const target = existsSync(path) && !isSpecial ? realpathSync(path) : path;
  const partial = isSpecial ? path : `${target}.${process.pid}.partial`;
  try {
    await exportTrace(store, trace, createWriteStream(partial, { mode: 0o600 }), options);
    if (!isSpecial) await rename(partial, target);
  } catch (error) {
    if (!isSpecial) await rm(partial, { force: true }).catch(() => {});
    if (!systemCodeOf(error)?.startsWith('E')) throw error;
    const reason = /^\w+: ([^,]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);
    throw new LoupeError(
      'invalid-input',
      `Cannot write ${path}: ${reason}.`,
      'Check the path and the free space.',
    );
  }
}
