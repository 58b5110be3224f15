import { META } from '@/lib/protocol/revisions';
import { type NewEvent, newTraceId, type TraceEvent } from '@/lib/traces/events';
import { TraceIngest } from '@/lib/traces/ingest';
import { writeBatches } from '@/prisma-free-db/batches';
import { openDatabase, type Store } from '@/prisma-free-db/database';
import { getTrace, type TraceEnding } from '@/prisma-free-db/traces';

const START = Date.UTC(2026, 8, 1, 12);

export const textResult = (text: string, rest: object = {}) => ({
  content: [{ type: 'text', text }],
  ...rest,
});

export const modernMeta = (capabilities: object = {}, rest: object = {}) => ({
  [META.protocolVersion]: '2026-07-28',
  [META.clientCapabilities]: capabilities,
  ...rest,
});

/** Writes a trace through the real ingest, an event at a time and a millisecond apart. Each step returns its `seq`. */
export class Script {
  readonly id = newTraceId();
  readonly #ingest: TraceIngest;
  #events: TraceEvent[] = [];
  #seq = 0;
  #at = START;
  #calls = 0;

  constructor(
    readonly store: Store = openDatabase(':memory:'),
    name = 'scripted',
  ) {
    this.#ingest = new TraceIngest(this.id, { source: 'recorder', serverName: name, startedAt: START });
  }

  wait(ms: number) {
    this.#at += ms;
  }

  event(event: NewEvent) {
    this.#events.push({ ...event, seq: ++this.#seq, at: ++this.#at });
    if (this.#events.length >= 5000) this.flush();
    return this.#seq;
  }

  client(message: object) {
    return this.event({
      kind: 'message',
      direction: 'to-server',
      raw: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
  }

  server(message: object | string, detail?: NewEvent['detail']) {
    const raw = typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });
    return this.event({ kind: detail ? 'message' : 'stdout', direction: 'to-client', raw, detail });
  }

  /** A request and its result. */
  ask(method: string, params: object, result: unknown, ms = 0) {
    const id = `call-${++this.#calls}`;
    const seq = this.client({ id, method, params });
    this.wait(ms);
    this.server({ id, result });
    return seq;
  }

  call(name: string, args: object, result: object | string, ms = 0) {
    return this.ask(
      'tools/call',
      { name, arguments: args },
      typeof result === 'string' ? textResult(result) : result,
      ms,
    );
  }

  log(data: string) {
    return this.server({ method: 'notifications/message', params: { level: 'info', data } });
  }

  open({ revision = '2025-11-25', server = { tools: {}, logging: {} } as object, client = {} } = {}) {
    const info = { name: 'scripted', version: '1' };
    this.ask(
      'initialize',
      { protocolVersion: revision, capabilities: client, clientInfo: info },
      { protocolVersion: revision, capabilities: server, serverInfo: info },
    );
    this.client({ method: 'notifications/initialized' });
    return this;
  }

  flush(ending?: TraceEnding) {
    writeBatches(this.store, [this.#ingest.batch(this.#events.splice(0), ending)]);
    return getTrace(this.store, this.id)!;
  }

  end() {
    return this.flush('closed');
  }
}
