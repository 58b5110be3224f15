import { expect, test } from 'vitest';
import { importText, linesOf } from './support';

const rpc = (body: object) => ({ jsonrpc: '2.0', ...body });
const time = (ms: number) => new Date(Date.UTC(2027, 0, 1) + ms).toISOString();

const conversation = [
  rpc({ id: 0, method: 'initialize' }),
  rpc({ id: 0, result: { protocolVersion: '2025-11-25' } }),
  rpc({ method: 'notifications/initialized' }),
  rpc({ id: 1, method: 'tools/call', params: { name: 'ask' } }),
  rpc({ id: 1, method: 'elicitation/create' }),
  rpc({ id: 1, result: { action: 'decline' } }),
  rpc({ method: 'notifications/message' }),
  rpc({ id: 1, result: { content: [] } }),
];
const directions = 'server client server server client server client client'
  .split(' ')
  .map((side) => `to-${side}`);

test('JSON-RPC lines get their directions, even when both sides use one id', () => {
  const { events, calls, trace } = importText(linesOf(...conversation));
  expect(events.map(({ direction }) => direction)).toEqual(directions);
  expect(calls).toMatchObject([{ status: 'ok' }, { name: 'ask', status: 'ok', responseSeq: 8 }]);
  expect(trace.protocolVersion).toBe('2025-11-25');
});

test('JSON-RPC lines keep their text, a banner is kept as output, and a torn end is left out', () => {
  const line = '{ "id": 9007199254740993, "method": "ping" }';
  const { events, warnings, trace } = importText(`[info] warming up\n${line}\n{"id":`);
  expect(events).toMatchObject([
    { kind: 'stdout', raw: '[info] warming up' },
    { kind: 'message', raw: line },
  ]);
  expect([trace.ending, warnings.join()]).toEqual([
    'cut-off',
    expect.stringMatching(/no times.*Line 3 .* torn.*1 line/),
  ]);
  expect(() => importText(`${line}\n{"id":\n${line}\n`)).toThrow('Line 2 of the file is not valid JSON');
});

test.each([2, undefined])('a JSON list of messages is read like lines, with indent %s', (indent) => {
  expect(
    importText(JSON.stringify(conversation, null, indent)).events.map(({ direction }) => direction),
  ).toEqual(directions);
});

test("the Inspector's protocol export is unfolded in the order of the wire", () => {
  const [initialize, greeting, initialized, call, question, answer, log, result] = conversation;
  const entries = [
    {
      timestamp: time(0),
      direction: 'request',
      origin: 'client',
      message: initialize,
      response: greeting,
      duration: 5,
    },
    { timestamp: time(5), direction: 'notification', origin: 'client', message: initialized },
    {
      timestamp: time(5),
      direction: 'request',
      origin: 'client',
      message: call,
      response: result,
      duration: 40,
    },
    {
      timestamp: time(9),
      direction: 'request',
      origin: 'server',
      message: question,
      response: answer,
      duration: 30,
    },
    { timestamp: time(45), direction: 'notification', origin: 'server', message: log },
  ].map((entry, index) => ({ id: `entry-${index}`, ...entry }));
  const { events, calls } = importText(JSON.stringify(entries, null, 2));
  expect(events.map(({ raw }) => JSON.parse(raw!))).toEqual(conversation);
  expect(events.map(({ direction }) => direction)).toEqual(directions);
  expect(calls.map(({ startedAt, endedAt }) => endedAt! - startedAt)).toEqual([5, 40]);
});

test("the Inspector's network export becomes exchanges, with its credentials masked", () => {
  const request = {
    method: 'POST',
    url: 'http://127.0.0.1/mcp',
    requestHeaders: { authorization: 'Bearer planted-bearer' },
  };
  const { events, calls, exported } = importText(
    JSON.stringify([
      {
        ...request,
        timestamp: time(0),
        requestBody: JSON.stringify(conversation[0]),
        responseStatus: 200,
        responseHeaders: { 'content-type': 'text/event-stream' },
        responseBody: `event: message\ndata: ${JSON.stringify(conversation[1])}\n\n`,
        duration: 7,
      },
      {
        ...request,
        timestamp: time(9),
        requestBody: JSON.stringify(conversation[3]),
        error: 'fetch failed',
        duration: 1,
      },
    ]),
  );
  expect(events.map(({ kind }) => kind).join(' ')).toBe(
    'message http-request http-response message message http-request note',
  );
  expect(calls).toMatchObject([{ status: 'ok' }, { status: 'failed', summary: 'fetch failed' }]);
  expect(exported).not.toContain('planted');
});

test.each([
  ['[\n  {\n    "timestamp": "2027', /is not valid JSON/],
  ['[]', /is an empty list/],
  [
    JSON.stringify([{ receivedAt: time(0), params: { level: 'info' } }]),
    /Entry 1 of the file is not a message with a time/,
  ],
  ['{\n  "mcpServers": {}\n}', /is not a trace/],
  ['name,count\nloupe,2\n', /is not a trace/],
])('%j is refused', (content, reason) => {
  expect(() => importText(content)).toThrow(reason);
});
