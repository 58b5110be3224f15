import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { maskTokenShapes } from '../../credentials/token-shapes';
import { parseJson, stringifyJson } from '../../json/exact';
import { asObject, valueAt } from '../../json/value';
import { eventOf } from '../events';
import { exportedEvents } from './exported';
import { FORMAT_NAME, FORMAT_VERSION } from './format';

/** It names nothing that is local to one store, such as the trace's id. */
function headerOf(trace: TraceRow): string {
  const meta = trace.meta === null ? undefined : parseJson(trace.meta);
  const original = trace.source === 'import' ? asObject(valueAt(meta, 'original')) : undefined;
  const header = {
    format: FORMAT_NAME,
    version: FORMAT_VERSION,
    name: trace.name,
    source: original?.source ?? trace.source,
    serverName: trace.serverName,
    startedAt: trace.startedAt,
    ending: trace.ending ?? 'cut-off',
    eventCount: trace.eventCount,
    config: trace.config === null ? undefined : JSON.parse(trace.config),
    meta: original ? original.meta : meta,
  };
  return maskTokenShapes(stringifyJson(header));
}

/** The trace file, a line at a time, each with its line break. */
export function* traceFileLines(store: Store, trace: TraceRow): Generator<string> {
  yield `${headerOf(trace)}\n`;
  for (const row of exportedEvents(store, trace)) yield `${JSON.stringify(eventOf(row))}\n`;
}
