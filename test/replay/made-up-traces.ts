import { stringifyJson } from '@/lib/json/exact';
import { Recording } from '@/lib/replay/recording';
import { newTraceId, type TraceEvent } from '@/lib/traces/events';
import { TraceIngest } from '@/lib/traces/ingest';
import { writeBatches } from '@/prisma-free-db/batches';
import { openDatabase, type Store } from '@/prisma-free-db/database';

export type MadeUpCall = [tool: string, args: unknown, result: unknown];

export const text = (value: unknown) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});

const memory = openDatabase(':memory:');

/** Frames that go to the server and to the client in turn, a millisecond apart. */
export function traceOfFrames(
  frames: unknown[],
  startedAt = Date.UTC(2027, 0, 5, 12),
  store: Store = memory,
) {
  const id = newTraceId();
  const events = frames.map(
    (frame, index): TraceEvent => ({
      seq: index + 1,
      at: startedAt + index,
      kind: 'message',
      direction: index % 2 === 0 ? 'to-server' : 'to-client',
      raw: stringifyJson(frame),
    }),
  );
  writeBatches(store, [
    new TraceIngest(id, { source: 'cli', serverName: 'made-up', startedAt }).batch(events, 'closed'),
  ]);
  return Recording.open(store, id);
}

export function traceOf(calls: MadeUpCall[], startedAt?: number, store?: Store) {
  const frames = calls.flatMap(([name, args, result], id) => [
    { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } },
    { jsonrpc: '2.0', id, result },
  ]);
  return traceOfFrames(frames, startedAt, store);
}
