import type { CallRow } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { modelCalls, overlappingTraces, tracesOfTranscript } from '@/prisma-free-db/relays';
import type { TraceRow } from '@/prisma-free-db/traces';
import { withinDepth } from '../cost/definition';
import { formatBytes, plural } from '../format';
import { tryParseJson } from '../json/exact';
import { asObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { readAnswer, readRequest } from '../traces/stored-call';
import { MAX_CALLS } from './report';

const MAX_TRACES = 50;
const MAX_BYTES = 32_000_000;

export interface TracedCall {
  trace: TraceRow;
  call: CallRow;
}

/** A call with its messages. */
export interface Step extends TracedCall {
  args: JsonObject;
  result?: JsonValue;
}

/** Whether a script made this trace's calls, so that no model handled their data. */
export function isScripted({ source, meta }: TraceRow): boolean {
  const facts = tryParseJson(meta ?? '{}');
  const original = asObject(valueAt(facts, 'original')) ?? { source, meta: facts };
  return original.source === 'script' || valueAt(original, 'meta', 'servesScripts') === true;
}

/** The traces that one agent may have had before it at the same time. What was imported twice counts once. */
function companionsOf(store: Store, trace: TraceRow): TraceRow[] {
  if (trace.source === 'replay') return [];
  const find = trace.source === 'transcript' ? tracesOfTranscript : overlappingTraces;
  const identity = ({ serverName, startedAt }: TraceRow): string => `${startedAt} ${serverName}`;
  const seen = new Set([identity(trace)]);
  return find(store, trace, MAX_TRACES).filter(
    (other) => !isScripted(other) && !seen.has(identity(other)) && seen.add(identity(other)),
  );
}

/** The calls of a trace and of its companions, in the order of time. At a limit, the trace's own come first. */
export function callsAround(store: Store, trace: TraceRow): { calls: TracedCall[]; warning?: string } {
  const calls: TracedCall[] = [];
  let bytes = 0;
  let isCut = false;
  for (const one of isScripted(trace) ? [] : [trace, ...companionsOf(store, trace)]) {
    for (const call of modelCalls(store, one.id, MAX_CALLS + 1 - calls.length)) {
      const size = call.requestBytes + (call.responseBytes ?? 0);
      if (calls.length === MAX_CALLS || bytes + size > MAX_BYTES) isCut = true;
      else {
        calls.push({ trace: one, call });
        bytes += size;
      }
    }
    if (calls.length === 0) break;
  }
  calls.sort((a, b) => a.call.startedAt - b.call.startedAt);
  const limits = `${plural(MAX_CALLS, 'call')} or ${formatBytes(MAX_BYTES)}`;
  const warning = `Only ${plural(calls.length, 'call')} could be read within the limit of ${limits}.`;
  return { calls, warning: isCut ? warning : undefined };
}

export function readStep(store: Store, { trace, call }: TracedCall): Step {
  const args = asObject(valueAt(readRequest(store, trace.id, call), 'params', 'arguments')) ?? {};
  const result = asObject(readAnswer(store, trace.id, call)?.result);
  return { trace, call, args: withinDepth(args), result: result && withinDepth(result) };
}
