import type { Attributes } from '@opentelemetry/api';
import type { CallRow } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { type EventRow, iterateCallEvents } from '@/prisma-free-db/events';
import type { TraceRow } from '@/prisma-free-db/traces';
import { maskTokenShapes } from '../../credentials/token-shapes';
import { stringifyJson } from '../../json/exact';
import { asNumber, asObject, asString, type JsonValue, valueAt } from '../../json/value';
import { isFailure } from '../call-status';
import { type EventDetail, eventOf } from '../events';
import { readAnswer, readRequest } from '../stored-call';

// Names follow OpenTelemetry's semantic conventions for MCP.

const MAX_EVENTS_READ = 128;
const SUBJECT_ATTRIBUTES: Record<string, string> = {
  'tools/call': 'gen_ai.tool.name',
  'prompts/get': 'gen_ai.prompt.name',
};

export interface SpanFacts {
  name: string;
  attributes: Attributes;
  /** Where `traceparent` and `tracestate` may be, in order of preference. */
  carriers: object[];
  /** The progress, logs, polls and questions that fold under the call. */
  moments: EventRow[];
}

function firstEvents(store: Store, traceId: string, call: CallRow): EventRow[] {
  const rows: EventRow[] = [];
  for (const row of iterateCallEvents(store, traceId, call.seq))
    if (rows.push(row) === MAX_EVENTS_READ) break;
  return rows;
}

function networkAttributes({ url = '' }: EventDetail, headers: Record<string, string>): Attributes {
  const address = URL.parse(url);
  if (!address) return {};
  return {
    'network.transport': 'tcp',
    'network.protocol.name': 'http',
    'server.address': address.hostname,
    'server.port': Number(address.port || (address.protocol === 'https:' ? 443 : 80)),
    'mcp.session.id': headers['mcp-session-id'],
  };
}

function errorAttributes(call: CallRow, error: JsonValue | undefined): Attributes {
  const code = asNumber(valueAt(error, 'code'))?.toString();
  const type = isFailure(call) ? (code ?? call.status.replace('-', '_')) : undefined;
  return { 'rpc.response.status_code': code, 'error.type': type };
}

function masked(attributes: Attributes): Attributes {
  const entries = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? maskTokenShapes(value) : value]),
  );
}

export function spanFactsOf(store: Store, trace: TraceRow, call: CallRow, withPayloads: boolean): SpanFacts {
  const request = readRequest(store, trace.id, call);
  const events = firstEvents(store, trace.id, call);
  const httpRow = events.find(({ kind }) => kind === 'http-request');
  const http = (httpRow && eventOf(httpRow).detail) ?? {};
  const headers = Object.fromEntries(
    Object.entries(http.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const isTool = call.method === 'tools/call';
  const showsPayloads = withPayloads && isTool;
  const answer = showsPayloads || call.status === 'error' ? readAnswer(store, trace.id, call) : undefined;
  const payload = (value?: JsonValue): string | undefined =>
    showsPayloads && value !== undefined ? stringifyJson(value) : undefined;
  const subjectAttribute = Object.hasOwn(SUBJECT_ATTRIBUTES, call.method)
    ? SUBJECT_ATTRIBUTES[call.method]
    : undefined;
  const isStdio = trace.config !== null && JSON.parse(trace.config).transport === 'stdio';
  return {
    name: maskTokenShapes(subjectAttribute && call.name ? `${call.method} ${call.name}` : call.method),
    attributes: masked({
      'mcp.method.name': call.method,
      'mcp.protocol.version': trace.protocolVersion ?? undefined,
      'jsonrpc.request.id': asString(request?.id) ?? stringifyJson(request?.id),
      'gen_ai.operation.name': isTool ? 'execute_tool' : undefined,
      ...(subjectAttribute && { [subjectAttribute]: call.name ?? undefined }),
      'mcp.resource.uri': call.method.startsWith('resources/') ? (call.name ?? undefined) : undefined,
      'gen_ai.tool.call.arguments': payload(valueAt(request, 'params', 'arguments')),
      'gen_ai.tool.call.result': payload(answer?.result),
      ...(isStdio ? { 'network.transport': 'pipe' } : networkAttributes(http, headers)),
      ...errorAttributes(call, answer?.error),
      'mcp_loupe.seq': call.seq,
      'mcp_loupe.status': call.status,
      'mcp_loupe.request.bytes': call.requestBytes,
      'mcp_loupe.response.bytes': call.responseBytes ?? undefined,
    }),
    carriers: [asObject(valueAt(request, 'params', '_meta')) ?? {}, headers],
    moments: events.filter(
      ({ seq, role }) => seq !== call.seq && (role === 'notification' || role === 'request'),
    ),
  };
}
