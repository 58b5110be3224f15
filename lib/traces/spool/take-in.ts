import { rmSync } from 'node:fs';
import { type TraceBatch, writeBatches } from '@/prisma-free-db/batches';
import type { Store } from '@/prisma-free-db/database';
import { iterateEvents } from '@/prisma-free-db/events';
import { getTrace, type TraceEnding, type TraceRow } from '@/prisma-free-db/traces';
import { eventOf, type TraceEvent } from '../events';
import { readRawLines } from '../files/file-lines';
import { TraceIngest } from '../ingest';
import { headerOf, type TracePiece } from '../parcels';

interface Resumed {
  ingest: TraceIngest;
  /** The `seq` that the writer gave to the last event that is stored. */
  lastGiven: number;
  count: number;
}

/** The last line is torn when the writer was killed in the middle of it. */
function* piecesIn(path: string): Generator<TracePiece> {
  for (const { raw = '' } of readRawLines(path)) {
    try {
      yield* JSON.parse(raw) as TracePiece[];
    } catch {}
  }
}

/** Reads the stored events again, so that an answer in the spool finds its request. */
function resume(store: Store, trace: TraceRow): Resumed {
  const { source, serverName, startedAt } = trace;
  const ingest = new TraceIngest(trace.id, { source, serverName, startedAt });
  ingest.batchOfMasked([]);
  for (const row of iterateEvents(store, trace.id)) ingest.batchOfMasked([eventOf(row)]);
  return { ingest, lastGiven: trace.eventCount, count: trace.eventCount };
}

/** Nothing for a trace that was deleted, or that another process has taken in already. */
function begin(store: Store, { traceId, header }: TracePiece): Resumed | undefined {
  const trace = getTrace(store, traceId);
  if (trace) return trace.ending === null ? resume(store, trace) : undefined;
  return header ? { ingest: new TraceIngest(traceId, headerOf(header)), lastGiven: 0, count: 0 } : undefined;
}

/** The events that the store lacks. A power cut can leave a hole before them, which is marked. */
function* missingEvents(trace: Resumed, events: TraceEvent[]): Generator<TraceEvent> {
  for (const event of events) {
    const dropped = event.seq - trace.lastGiven - 1;
    if (dropped < 0) continue;
    if (dropped > 0) {
      const raw = 'Gap: some events before this point were lost in a crash.';
      yield { seq: ++trace.count, at: event.at, kind: 'note', raw, detail: { level: 'error', dropped } };
    }
    trace.lastGiven = event.seq;
    if (++trace.count === event.seq) yield event;
    else {
      const detail = event.detail && { ...event.detail, exchange: undefined, message: undefined };
      yield { ...event, seq: trace.count, detail };
    }
  }
}

function* batchesIn(store: Store, path: string): Generator<TraceBatch> {
  const traces = new Map<string, Resumed | undefined>();
  const next = (trace: Resumed, events: TraceEvent[], ending?: TraceEnding): TraceBatch =>
    trace.ingest.batchOfMasked([...missingEvents(trace, events)], ending);
  for (const piece of piecesIn(path)) {
    if (!traces.has(piece.traceId)) traces.set(piece.traceId, begin(store, piece));
    const trace = traces.get(piece.traceId);
    if (trace) yield next(trace, piece.events, piece.ending);
    if (piece.ending) traces.set(piece.traceId, undefined);
  }
  for (const trace of traces.values()) if (trace) yield next(trace, [], 'cut-off');
}

/** Stores what a writer that is gone left in its spool, all or nothing. It is safe to do twice. */
export function takeInSpool(store: Store, path: string): void {
  writeBatches(store, batchesIn(store, path));
  rmSync(path, { force: true });
}
