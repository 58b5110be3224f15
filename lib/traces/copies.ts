import type { Store } from '@/prisma-free-db/database';
import { getEvent } from '@/prisma-free-db/events';
import { copyAs } from '../forms/copy-as';
import { stringifyJson } from '../json/exact';
import { valueAt } from '../json/value';
import { NEWEST_LEGACY_REVISION } from '../protocol/revisions';
import { serverConfigSchema } from '../servers/config-schema';
import { textOf } from './events';
import { requireTrace } from './library';
import { listingAt } from './playback/listing';
import { readRequest, requireCall } from './stored-call';

export interface CallCopies {
  /** The request, exactly as it was sent. */
  jsonRpc: string;
  arguments?: string;
  /** These two need a tool call, and a trace that says how to reach its server. */
  command?: string;
  curl?: string;
}

export function copiesOfCall(store: Store, traceId: string, seq: number): CallCopies {
  const trace = requireTrace(store, traceId);
  const call = requireCall(store, traceId, seq);
  const jsonRpc = textOf(getEvent(store, traceId, seq) ?? {});
  if (call.method !== 'tools/call' || call.name === null) return { jsonRpc };

  const args = valueAt(readRequest(store, traceId, call), 'params', 'arguments') ?? {};
  const config = serverConfigSchema.safeParse(JSON.parse(trace.config ?? 'null')).data;
  const listed = config?.transport === 'http' ? listingAt(store, traceId, seq)?.tools : undefined;
  const runnable =
    config &&
    copyAs({
      config,
      revision: trace.protocolVersion ?? NEWEST_LEGACY_REVISION,
      tool: call.name,
      inputSchema: listed?.find(({ name }) => name === call.name)?.inputSchema,
      args,
    });
  return { ...runnable, jsonRpc, arguments: stringifyJson(args, 2) };
}
