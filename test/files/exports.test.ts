import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import type { Har } from 'har-format';
import { expect, test } from 'vitest';
import { harPieces } from '@/lib/traces/files/har';
import { otlpLines } from '@/lib/traces/files/otlp';
import { scriptedServer } from '../recorder/support';
import { runCli } from '../support/cli';
import { testSandbox } from '../support/per-test';
import { fileOf, fixture, HEADER, importPath, importText, linesOf, message, store } from './support';

const require = createRequire(import.meta.url);
const START = Date.UTC(2027, 0, 1);
const [TRACE_ID, PARENT_ID] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const _meta = { traceparent: `00-${TRACE_ID}-${PARENT_ID}-00`, tracestate: 'depot=7', progressToken: 1 };

const overStdio = linesOf(
  HEADER,
  message(START, 'to-server', {
    id: 1,
    method: 'tools/call',
    params: { name: 'ship', arguments: { to: 'east' }, _meta },
  }),
  message(START + 1, 'to-server', { id: 2, method: 'resources/read', params: { uri: 'file:///a b' } }),
  message(START + 2, 'to-client', {
    method: 'notifications/progress',
    params: { progressToken: 1, progress: 1 },
  }),
  message(START + 3, 'to-client', { id: 2, error: { code: -32602, message: 'No such file' } }),
  message(START + 7.5, 'to-client', { id: 1, result: { content: [], isError: true } }),
  { at: START + 8, kind: 'stderr', raw: 'noise' },
  message(START + 9, 'to-server', { method: 'notifications/roots/list_changed' }),
);

function harOf(trace: Parameters<typeof harPieces>[1]) {
  const har: Har = JSON.parse([...harPieces(store, trace)].join(''));
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  ajv
    .addMetaSchema(require('ajv/dist/refs/json-schema-draft-06.json'))
    .addSchema(Object.values(require('har-schema')));
  expect(ajv.validate('har.json#', har) || ajv.errors).toBe(true);
  return har.log.entries;
}

function spansIn(lines: Iterable<string>) {
  return [...lines]
    .flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans[0].spans)
    .map((span) => ({
      ...span,
      attributes: Object.fromEntries(
        span.attributes.map(({ key, value }: never) => [key, Object.values(value)[0]]),
      ),
    }));
}

test('HAR has an entry for each HTTP exchange, with its real heads and bodies', () => {
  const { trace, events } = importPath(fixture('version-1.jsonl'));
  const entries = harOf(trace);
  const bodies = events.filter(({ kind, direction }) => kind === 'message' && direction === 'to-server');
  expect(entries.map(({ request }) => request.postData?.text)).toEqual(bodies.map(({ raw }) => raw));
  expect(entries[1].request.headers).toContainEqual({
    name: 'authorization',
    value: 'Bearer {{masked:authorization}}',
  });
  expect(entries[1].response).toMatchObject({
    status: 200,
    content: { text: expect.stringContaining('Folding loupe') },
  });
  expect(entries[3].response.content.text).toMatch(/^data: \{.*notifications\/progress[^]*Indexed/);
});

test('HAR shows stdio calls as POSTs, though they overlap', () => {
  const entries = harOf(importText(overStdio).trace);
  expect(
    entries.map(({ request, response, time }) => [
      request.url,
      response.status,
      response.content.mimeType,
      time,
    ]),
  ).toEqual([
    ['mcp://depot/tools/call/ship', 200, 'text/event-stream', 7.5],
    ['mcp://depot/resources/read/file%3A%2F%2F%2Fa%20b', 200, 'application/json', 2],
    ['mcp://depot/notifications/roots/list_changed', 202, '', 0],
  ]);
  expect(harOf(importText(linesOf(HEADER)).trace)).toEqual([]);
});

test('a call with a traceparent joins that trace, and the others hang under the session', () => {
  const { trace } = importText(overStdio);
  const [session, ship, read] = spansIn(otlpLines(store, trace, {}));
  expect(ship).toMatchObject({
    name: 'tools/call ship',
    traceId: TRACE_ID,
    parentSpanId: PARENT_ID,
    traceState: 'depot=7',
    startTimeUnixNano: `${START}000000`,
    endTimeUnixNano: `${START + 7}500000`,
    status: { code: 2 },
    attributes: { 'gen_ai.tool.name': 'ship', 'jsonrpc.request.id': '1', 'error.type': 'tool_error' },
    events: [{ name: 'notifications/progress' }],
    links: [{ spanId: session.spanId }],
  });
  expect(ship.attributes).not.toHaveProperty(['gen_ai.tool.call.arguments']);
  expect(read).toMatchObject({
    name: 'resources/read',
    traceId: session.traceId,
    parentSpanId: session.spanId,
    attributes: { 'mcp.resource.uri': 'file:///a b', 'error.type': '-32602' },
  });
  const again = spansIn(otlpLines(store, importText(overStdio).trace, { withPayloads: true }));
  expect(again[1]).toMatchObject({
    spanId: ship.spanId,
    attributes: { 'gen_ai.tool.call.arguments': '{"to":"east"}' },
  });
});

test('a long trace is written in batches, with no span lost or repeated', () => {
  const calls = Array.from({ length: 1200 }, (_, id) =>
    message(START + id, 'to-server', { id, method: 'ping' }),
  );
  const lines = [...otlpLines(store, importText(linesOf(HEADER, ...calls)).trace, {})];
  expect([lines.length, new Set(spansIn(lines).map(({ spanId }) => spanId)).size]).toEqual([3, 1201]);
});

test('spans are sent to a collector, and its refusal is reported', async () => {
  const collector = await scriptedServer(({ headers }, response) =>
    response.writeHead(headers['x-team'] ? 200 : 401).end(),
  );
  const args = ['traces', 'export', fileOf(overStdio), '--endpoint', collector.origin];
  expect(await runCli(testSandbox(), [...args, '-H', 'X-Team: a'])).toMatchObject({
    code: 0,
    stderr: 'Sent 3 spans.\n',
  });
  expect(collector.seen).toMatchObject([
    { url: '/v1/traces', headers: { 'content-type': 'application/x-protobuf' } },
  ]);
  expect(collector.seen[0].body.includes(Buffer.from(TRACE_ID, 'hex'))).toBe(true);
  expect(await runCli(testSandbox(), args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Unauthorized'),
  });
});
