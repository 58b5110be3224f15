import { type CallRow, type CallStatus, iterateCalls } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { scriptNote } from '@/prisma-free-db/scripts';
import type { TraceRow } from '@/prisma-free-db/traces';
import { tryParseJson } from '../json/exact';
import { asObject } from '../json/value';
import { isOpen } from '../traces/call-status';
import type { RunReport, ScriptCall } from './report';

const REFUSALS = new Set<CallStatus>(['tool-error', 'error', 'failed']);

export interface StoredRun {
  source: string;
  report: RunReport;
}

/** The script of a trace that holds a run. */
export function readSource(store: Store, traceId: string): string | undefined {
  return scriptNote(store, traceId, 'source');
}

/** Absent where the run shares the trace of its one connection. */
export function serversOfRun({ meta }: TraceRow): Array<{ name: string; serverId?: string }> | undefined {
  return JSON.parse(meta ?? '{}').servers;
}

function outcomeOf({ status }: CallRow, isLive: boolean): ScriptCall['outcome'] {
  if (status === 'ok') return 'confirmed';
  if (REFUSALS.has(status)) return 'failed';
  return isLive && isOpen(status) ? 'running' : 'unknown';
}

/** What the messages alone say of a run: one in another process, or one that Loupe did not outlive. */
function reportFromCalls(store: Store, trace: TraceRow): RunReport {
  const isLive = trace.ending === null;
  const servers = serversOfRun(trace) ?? [{ name: trace.serverName }];
  const calls = [...iterateCalls(store, trace.id)]
    .filter(({ method }) => method === 'tools/call')
    .map((call, index): ScriptCall => {
      const name = call.name ?? '';
      const owner = servers.length > 1 ? servers.find((one) => name.startsWith(`${one.name}/`)) : undefined;
      return {
        number: index + 1,
        server: owner?.name ?? trace.serverName,
        tool: owner ? name.slice(owner.name.length + 1) : name,
        preview: '',
        outcome: outcomeOf(call, isLive),
        message: call.summary ?? undefined,
        seq: call.seq,
        durationMs: call.endedAt === null ? undefined : call.endedAt - call.startedAt,
        tokens: 0,
      };
    });
  const message = 'Loupe stopped before the run ended. These are the calls that it had stored by then.';
  return {
    traceId: trace.id,
    status: isLive ? 'running' : 'failed',
    failure: isLive ? undefined : { kind: 'internal', message },
    diagnostics: [],
    logs: [],
    calls,
    durationMs: trace.lastEventAt - trace.startedAt,
  };
}

/** The run that a trace holds. An imported trace's report is only its file's word, and is not taken. */
export function readRun(store: Store, trace: TraceRow): StoredRun | undefined {
  const source = trace.source === 'script' ? readSource(store, trace.id) : undefined;
  if (source === undefined) return undefined;
  const written = asObject(tryParseJson(scriptNote(store, trace.id, 'report') ?? ''));
  return { source, report: (written as RunReport | undefined) ?? reportFromCalls(store, trace) };
}
