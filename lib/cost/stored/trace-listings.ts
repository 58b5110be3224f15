import type { CallRow } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { greetingCall, toolListCalls } from '@/prisma-free-db/listings';
import type { TraceRow } from '@/prisma-free-db/traces';
import { asArray, asString, type JsonObject, valueAt } from '../../json/value';
import { isOpen } from '../../traces/call-status';
import { readAnswer, readRequest } from '../../traces/stored-call';
import type { AuditedServer } from '../findings/check';
import { cacheHintsOf } from '../listing-file';

export interface SeenListing {
  server: AuditedServer;
  seenAt: number;
}

interface Walk extends SeenListing {
  cursors: Set<string>;
}

/** A step through a trace: every call up to `seq` has been dealt with, and may have completed a listing. */
export interface Step {
  seq: number;
  listing?: SeenListing;
}

function cursorOf(value: unknown): string | undefined {
  return value == null ? undefined : String(value);
}

/** Joins the pages of each `tools/list` in a trace. A listing whose last page never came is passed over. */
export function* readListings(store: Store, trace: TraceRow, after = 0): Generator<Step> {
  const greeting = greetingCall(store, trace.id);
  const instructions = asString(
    greeting && valueAt(readAnswer(store, trace.id, greeting)?.result, 'instructions'),
  );
  const calls = toolListCalls(store, trace.id, after);
  let walk: Walk | undefined;

  const addPage = (call: CallRow): SeenListing | undefined => {
    const result = readAnswer(store, trace.id, call)?.result;
    const page = asArray(valueAt(result, 'tools')) as JsonObject[] | undefined;
    const cursor = cursorOf(valueAt(readRequest(store, trace.id, call), 'params', 'cursor'));
    if (!page) return undefined;
    if (cursor === undefined) {
      const cacheHints = cacheHintsOf(result, trace.protocolVersion ?? undefined);
      const server = { name: trace.serverName, tools: [], instructions, cacheHints };
      walk = { server, seenAt: call.startedAt, cursors: new Set() };
    } else if (!walk?.cursors.has(cursor)) return undefined;

    const next = cursorOf(valueAt(result, 'nextCursor'));
    const loops = next !== undefined && walk.cursors.has(next);
    const known = new Set(loops ? walk.server.tools.map((tool) => JSON.stringify(tool)) : []);
    for (const tool of page) if (!loops || !known.has(JSON.stringify(tool))) walk.server.tools.push(tool);
    if (next !== undefined && !loops) {
      walk.cursors.add(next);
      return undefined;
    }
    const whole = walk;
    walk = undefined;
    return whole;
  };

  for (const call of calls) {
    // The last call may still be waiting, and is then read on a later visit.
    if (isOpen(call.status) && call === calls.at(-1) && trace.ending === null) return;
    const listing = addPage(call);
    if (!walk || (trace.ending !== null && call === calls.at(-1))) yield { seq: call.seq, listing };
  }
}
