import type { ExportResult } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { LoupeError, messageOf } from '../../errors';
import { plural } from '../../format';
import { type SpanOptions, spanBatches } from './spans';

/** OTLP's file format: one JSON export request a line. */
export function* otlpLines(store: Store, trace: TraceRow, options: SpanOptions): Generator<string> {
  for (const spans of spanBatches(store, trace, options))
    yield `${new TextDecoder().decode(JsonTraceSerializer.serializeRequest(spans))}\n`;
}

export interface Collector {
  endpoint: string;
  headers?: Record<string, string>;
}

function tracesUrl(endpoint: string): URL {
  const url = URL.parse(endpoint);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new LoupeError(
      'usage',
      `${endpoint} is not an HTTP address.`,
      'Give one such as http://localhost:4318.',
    );
  if (url.pathname === '/') url.pathname = '/v1/traces';
  return url;
}

/** Sends the spans over OTLP/HTTP, and returns how many there were. */
export async function sendOtlp(
  store: Store,
  trace: TraceRow,
  options: Collector & SpanOptions,
): Promise<number> {
  const url = tracesUrl(options.endpoint);
  const exporter = new OTLPTraceExporter({ url: url.href, headers: options.headers });
  let count = 0;
  try {
    for (const spans of spanBatches(store, trace, options)) {
      const { code, error } = await new Promise<ExportResult>((resolve) => exporter.export(spans, resolve));
      if (code !== 0)
        throw new LoupeError(
          'connection',
          `${url.origin}${url.pathname} took ${plural(count, 'span')}, and then failed: ${messageOf(error) || 'no answer'}.`,
          'Check that the collector is running, and that this is its OTLP/HTTP port, which is usually 4318.',
        );
      count += spans.length;
    }
    return count;
  } finally {
    await exporter.shutdown();
  }
}
