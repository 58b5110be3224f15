import type { TraceBatch } from '@/prisma-free-db/batches';
import type { CallRow } from '@/prisma-free-db/calls';
import type { EventRow } from '@/prisma-free-db/events';
import type { NewTraceRow, TraceEnding } from '@/prisma-free-db/traces';
import { maskHeader } from '../credentials/masked-header';
import { Masker } from '../credentials/masker';
import { stringifyJson, tryParseJson } from '../json/exact';
import { messagesIn, roleOf } from '../protocol/messages';
import { CallTracker } from './call-tracker';
import { now, type TraceEvent, type TraceHeader, textOf } from './events';

// HTTP events point back at recent ones only, so the lookup can forget the rest.
const REMEMBERED_LINKS = 20_000;

/** Turns one trace's events, in order, into rows: masked, indexed and folded into calls. Every source goes through it. */
export class TraceIngest {
  readonly masker = new Masker();
  readonly #tracker = new CallTracker();
  readonly #callsBySeq = new Map<number, CallRow>();
  #opening: NewTraceRow | undefined;
  #eventCount = 0;
  #bytes = 0;
  #lastEventAt: number;

  /** `writerPid` is for a live trace: if that process dies, the trace is marked as cut off. */
  constructor(
    readonly traceId: string,
    header: TraceHeader,
    writerPid: number | null = null,
  ) {
    const { name, serverName, source, serverId, config, parentId, meta } = maskHeader(header, this.masker);
    this.#lastEventAt = header.startedAt ?? now();
    this.#opening = {
      id: traceId,
      name: name ?? serverName,
      source,
      serverName,
      serverId: serverId ?? null,
      config: config ? JSON.stringify(config) : null,
      parentId: parentId ?? null,
      meta: meta ? stringifyJson(meta) : null,
      startedAt: this.#lastEventAt,
      writerPid,
    };
  }

  /** The rows for the next events. Pass `ending` with the last ones. */
  batch(events: TraceEvent[], ending?: TraceEnding): TraceBatch {
    return this.batchOfMasked(
      events.map((event) => this.masker.maskEvent(event)),
      ending,
    );
  }

  /** The same, for events that were masked on their way here. */
  batchOfMasked(events: TraceEvent[], ending?: TraceEnding): TraceBatch {
    const rows = events.map((event) => this.#rowOf(event));
    if (ending) this.#tracker.abandonAll(this.#lastEventAt, 'The connection ended before the answer came.');
    const opening = this.#opening;
    this.#opening = undefined;
    const { callCount, errorCount, protocolVersion } = this.#tracker;
    return {
      traceId: this.traceId,
      opening,
      events: rows,
      calls: this.#tracker.takeChanges(),
      totals: {
        callCount,
        errorCount,
        protocolVersion,
        eventCount: this.#eventCount,
        bytes: this.#bytes,
        lastEventAt: this.#lastEventAt,
      },
      ending,
    };
  }

  #rowOf(event: TraceEvent): EventRow {
    const row: EventRow = {
      seq: event.seq,
      at: event.at,
      kind: event.kind,
      direction: event.direction ?? null,
      role: null,
      method: null,
      callSeq: null,
      bytes:
        event.raw === undefined
          ? Buffer.byteLength(event.rawBase64 ?? '', 'base64')
          : Buffer.byteLength(event.raw),
      masked: event.masked ? JSON.stringify(event.masked) : null,
      detail: event.detail ? JSON.stringify(event.detail) : null,
      rawBase64: event.rawBase64 ?? null,
      raw: event.raw ?? null,
    };
    const call = this.#place(event, row);
    row.callSeq = call?.seq ?? null;
    if (call && (row.role === 'request' || row.kind === 'http-request')) this.#remember(row.seq, call);
    this.#eventCount++;
    this.#bytes += row.bytes;
    this.#lastEventAt = Math.max(this.#lastEventAt, row.at);
    return row;
  }

  #place(event: TraceEvent, row: EventRow): CallRow | undefined {
    const { kind, detail, at } = event;
    const linked = detail && this.#callsBySeq.get(detail.exchange ?? detail.message ?? 0);
    if (kind === 'message' || kind === 'stdout') return this.#placeFrame(event, row, linked);
    if (kind === 'exit') this.#tracker.abandonAll(at, 'The server exited before it answered.');
    if (detail?.outcome && detail.message)
      return this.#tracker.abandon(detail.message, detail.outcome, at, event.raw ?? '') ?? linked;
    return linked;
  }

  #placeFrame(event: TraceEvent, row: EventRow, carrier?: CallRow): CallRow | undefined {
    const frame = tryParseJson(textOf(event));
    const messages = messagesIn(frame);
    if (messages.length === 0) {
      if (row.kind === 'message') row.role = 'invalid';
      return carrier;
    }
    const direction = event.direction ?? 'to-client';
    const position = { seq: row.seq, at: row.at, direction, bytes: row.bytes };
    // A call is named by its event, so of a batch's requests only the last becomes one.
    const request = messages.findLast((message) => roleOf(message) === 'request');
    const placements = messages
      .filter((message) => roleOf(message) !== 'request')
      .map((message) => this.#tracker.place(message, position, carrier));
    const first = request
      ? this.#tracker.place(request, position, carrier)
      : (placements.find(({ call }) => call) ?? placements[0]);
    row.kind = 'message';
    row.direction = direction;
    row.role = Array.isArray(frame) ? 'batch' : roleOf(frame);
    row.method = first?.method ?? null;
    return first?.call;
  }

  #remember(seq: number, call: CallRow): void {
    this.#callsBySeq.set(seq, call);
    if (this.#callsBySeq.size < 2 * REMEMBERED_LINKS) return;
    for (const old of [...this.#callsBySeq.keys()].slice(0, REMEMBERED_LINKS)) this.#callsBySeq.delete(old);
  }
}
