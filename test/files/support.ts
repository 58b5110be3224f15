import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '@/lib/runtime/store';
import { eventOf } from '@/lib/traces/events';
import { importTraceFile } from '@/lib/traces/files/import';
import { traceFileLines } from '@/lib/traces/files/write';
import { iterateCalls } from '@/prisma-free-db/calls';
import { iterateEvents } from '@/prisma-free-db/events';

export const store = openStore();

export const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);

export function fileOf(content: string | Uint8Array) {
  const path = join(process.env.HOME!, `${randomUUID()}.jsonl`);
  writeFileSync(path, content);
  return path;
}

export function linesOf(...values: unknown[]) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

export const HEADER = { format: 'mcp-loupe-trace', version: 1, serverName: 'depot' };

export function message(at: number, direction: string, body: object, detail?: object) {
  return { at, kind: 'message', direction, raw: JSON.stringify({ jsonrpc: '2.0', ...body }), detail };
}

export function importPath(path: string) {
  const { trace, warnings } = importTraceFile(store, path, 'the file');
  return {
    trace,
    warnings,
    events: Array.from(iterateEvents(store, trace.id), eventOf),
    calls: [...iterateCalls(store, trace.id)],
    exported: [...traceFileLines(store, trace)].join(''),
  };
}

export const importText = (content: string | Uint8Array) => importPath(fileOf(content));
