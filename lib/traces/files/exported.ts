import type { Store } from '@/prisma-free-db/database';
import { type EventRow, iterateEvents } from '@/prisma-free-db/events';
import type { TraceRow } from '@/prisma-free-db/traces';
import { placeholdersIn } from '../../credentials/placeholders';
import { maskTokenShapes } from '../../credentials/token-shapes';

// An export leaves the machine, so every format reads through these, which also mask well-known token shapes.

function maskBytes(base64: string): string {
  const bytes = Buffer.from(base64, 'base64').toString('latin1');
  const masked = maskTokenShapes(bytes);
  return masked === bytes ? base64 : Buffer.from(masked, 'latin1').toString('base64');
}

export function exportedEvent(row: EventRow): EventRow {
  const raw = row.raw && maskTokenShapes(row.raw);
  const rawBase64 = row.rawBase64 && maskBytes(row.rawBase64);
  const detail = row.detail && maskTokenShapes(row.detail);
  if (raw === row.raw && rawBase64 === row.rawBase64 && detail === row.detail) return row;
  const names = placeholdersIn(`${raw} ${Buffer.from(rawBase64 ?? '', 'base64')} ${detail}`);
  return { ...row, raw, rawBase64, detail, masked: JSON.stringify(names) };
}

/** A trace that is still being written is exported as far as it had come. */
export function* exportedEvents(store: Store, trace: TraceRow): Generator<EventRow> {
  for (const row of iterateEvents(store, trace.id)) {
    if (row.seq > trace.eventCount) return;
    yield exportedEvent(row);
  }
}

const CHUNK_LENGTH = 64 * 1024;

/** Joins small pieces, since a stream is slow to take them one by one. */
export function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk) yield chunk;
}
