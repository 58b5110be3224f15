import { createHash } from 'node:crypto';
import {
  type Context,
  type HrTime,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace as traceApi,
} from '@opentelemetry/api';
import { millisToHrTime, W3CTraceContextPropagator } from '@opentelemetry/core';
import { resourceFromAttributes } from '@opentelemetry/resources';
import {
  AlwaysOnSampler,
  type IdGenerator,
  type ReadableSpan,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import { version } from '@/package.json';
import { iterateCalls } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { maskTokenShapes } from '../../credentials/token-shapes';
import { asString, valueAt } from '../../json/value';
import { isFailure } from '../call-status';
import { spanFactsOf } from './span-facts';

// With payloads, a batch stays under the 4 MiB that collectors take by default.
const BATCH_SPANS = { plain: 512, withPayloads: 64 };
const MAX_ATTRIBUTE_LENGTH = 8192;

export interface SpanOptions {
  /** Adds each tool call's arguments and result, which the conventions leave out unless asked. */
  withPayloads?: boolean;
}

/** The same trace always gets the same ids, so that exporting it twice does not make two. */
function stableIds({ startedAt, serverName }: TraceRow): IdGenerator {
  let count = 0;
  const hex = (part: unknown, length: number): string =>
    createHash('sha256').update(`${startedAt} ${serverName} ${part}`).digest('hex').slice(0, length);
  return { generateTraceId: () => hex('trace', 32), generateSpanId: () => hex(count++, 16) };
}

/** A plain number would be taken for a reading of this process's own clock. */
function timeOf(epochMs: number): HrTime {
  return millisToHrTime(epochMs);
}

function callersContext(carriers: object[]): Context | undefined {
  const getter = {
    keys: Object.keys,
    get: (carrier: object, key: string) => asString(valueAt(carrier, key)),
  };
  return carriers
    .map((carrier) => new W3CTraceContextPropagator().extract(ROOT_CONTEXT, carrier, getter))
    .find((context) => traceApi.getSpanContext(context));
}

/** A span for the session and one for each call, in batches. A call that carried a `traceparent` joins that trace. */
export function* spanBatches(
  store: Store,
  trace: TraceRow,
  { withPayloads = false }: SpanOptions,
): Generator<ReadableSpan[]> {
  const ended: ReadableSpan[] = [];
  const nothing = async (): Promise<void> => {};
  const serverName = maskTokenShapes(trace.serverName);
  const tracer = new TracerProvider({
    resource: resourceFromAttributes({ 'service.name': serverName }),
    sampler: new AlwaysOnSampler(),
    idGenerator: stableIds(trace),
    spanLimits: { attributeValueLengthLimit: MAX_ATTRIBUTE_LENGTH },
    spanProcessors: [
      { onStart() {}, onEnd: (span) => ended.push(span), forceFlush: nothing, shutdown: nothing },
    ],
  }).getTracer('mcp-loupe', version);

  const attributes = { 'mcp_loupe.trace.name': maskTokenShapes(trace.name) };
  const session = tracer.startSpan(
    `session ${serverName}`,
    { startTime: timeOf(trace.startedAt), attributes },
    ROOT_CONTEXT,
  );
  if (trace.ending === 'failed') session.setStatus({ code: SpanStatusCode.ERROR });
  session.end(timeOf(trace.lastEventAt));

  for (const call of iterateCalls(store, trace.id)) {
    if (call.seq > trace.eventCount) break;
    const facts = spanFactsOf(store, trace, call, withPayloads);
    const caller = callersContext(facts.carriers);
    const span = tracer.startSpan(
      facts.name,
      {
        kind: SpanKind.CLIENT,
        startTime: timeOf(call.startedAt),
        attributes: facts.attributes,
        links: caller ? [{ context: session.spanContext() }] : [],
      },
      caller ?? traceApi.setSpan(ROOT_CONTEXT, session),
    );
    for (const { method, at } of facts.moments) span.addEvent(maskTokenShapes(method ?? ''), {}, timeOf(at));
    if (isFailure(call))
      span.setStatus({ code: SpanStatusCode.ERROR, message: maskTokenShapes(call.summary ?? '') });
    span.end(timeOf(call.endedAt ?? trace.lastEventAt));
    if (ended.length === BATCH_SPANS[withPayloads ? 'withPayloads' : 'plain']) yield ended.splice(0);
  }
  if (ended.length > 0) yield ended;
}
