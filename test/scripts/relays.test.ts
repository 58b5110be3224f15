import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RelayAnalysis } from '@/lib/relays/analysis';
import { TextIndex } from '@/lib/relays/text-index';
import { openStore } from '@/lib/runtime/store';
import { newTraceId, type TraceEvent, type TraceHeader } from '@/lib/traces/events';
import { TraceIngest } from '@/lib/traces/ingest';
import { writeBatches } from '@/prisma-free-db/batches';
import { getTrace } from '@/prisma-free-db/traces';

const store = openStore();
const prose = async (seed: number, lines = 40) =>
  (await fc.sample(fc.lorem({ mode: 'sentences', maxCount: 2 }), { seed, numRuns: lines }))
    .map((line, n) => `${seed}.${n} ${line}`)
    .join('\n');
const DOC = await prose(1);
const OTHER = await prose(2);
const ROWS = Array.from({ length: 30 }, (_, n) => ({
  sku: `S-${n * 7919}`,
  price: n * 13,
  name: `item ${n}`,
}));

const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
type Call = [tool: string, args: object, result?: object, at?: number];

let era = 0;
/** Each call takes 10 ms, and they are 100 ms apart unless they say when. */
function storeTrace(calls: Call[], header: Partial<TraceHeader> = {}, start = (era += 1e6)) {
  const events = calls
    .flatMap(([name, args, result = text('ok'), at = 0], id) => [
      {
        at: start + (at || id * 100),
        direction: 'to-server',
        id,
        method: 'tools/call',
        params: { name, arguments: args },
      },
      { at: start + (at || id * 100) + 10, direction: 'to-client', id, result },
    ])
    .sort((a, b) => a.at - b.at)
    .map(({ at, direction, ...message }, n) => ({
      seq: n + 1,
      at,
      direction,
      kind: 'message',
      raw: JSON.stringify(message),
    }));
  const id = newTraceId();
  const ingest = new TraceIngest(id, { source: 'recorder', serverName: 'crm', startedAt: start, ...header });
  writeBatches(store, [ingest.batch(events as TraceEvent[], 'closed')]);
  return () => new RelayAnalysis(store, getTrace(store, id)!);
}

const copied = (result: object, argument: unknown) =>
  storeTrace([
    ['read', {}, result],
    ['write', { to: argument }],
  ])();

/** Runs a generated script in Node, against the result that it was made from. */
async function rerun(source: string, value: unknown) {
  let written: unknown;
  const server = { read: async () => value, write: async ({ to }: { to: unknown }) => (written = to) };
  await (async () => {}).constructor('server', source.replaceAll(': any =', ' ='))(server);
  return written;
}

describe('a faithful copy is found, and its script gives the same argument without holding the data', () => {
  const pretty = JSON.stringify({ rows: ROWS }, null, 2);
  const chinese = Array.from({ length: 300 }, (_, n) => String.fromCharCode(0x4e00 + n * 7)).join('');
  test.each([
    ['text', text(DOC), DOC, DOC, 'exact'],
    ['text with no spaces', text(chinese), chinese, chinese, 'exact'],
    [
      'a field',
      { ...text(DOC), structuredContent: { body: DOC } },
      { body: DOC },
      [{ notes: [DOC] }],
      'exact',
    ],
    ['a field of JSON text', text(JSON.stringify({ a: [DOC] })), { a: [DOC] }, DOC, 'exact'],
    ['rows', text(pretty), { rows: ROWS }, ROWS, 'exact'],
    ['printed JSON', text(pretty), { rows: ROWS }, pretty, 'exact'],
    ['lines', text(DOC), DOC, DOC.split('\n'), 'exact'],
    ['text with a heading', text(DOC), DOC, `Notes: "\n${DOC}\nEnd`, 'wrapped'],
    ['two fields', text(JSON.stringify([DOC, OTHER])), [DOC, OTHER], `${OTHER}\n--\n${DOC}`, 'wrapped'],
    ['a part', text(DOC), DOC, DOC.slice(200, 900), 'excerpt'],
  ])('%s', async (_name, result, value, argument, fidelity) => {
    const analysis = copied(result, argument);
    expect(analysis.relays().relays).toMatchObject([
      { from: { name: 'read' }, fidelity, differs: fidelity === 'excerpt' },
    ]);
    const { source } = analysis.script();
    expect(source.length).toBeLessThan(350);
    expect(await rerun(source, value)).toEqual(argument);
  });
});

test.each([
  ['a changed word', DOC.replace('1.20 ', '1.20 NOT '), 'NOT'],
  ['a changed start', `X${DOC.slice(1)}`, 'X.0'],
  ['a dropped line', DOC.replace(/1\.20 .*\n/, ''), '1.21'],
  ['other line ends', DOC.replaceAll('\n', '\r\n'), '\r'],
  ['a lost end', DOC.slice(0, -3), DOC.slice(-20, -3)],
])('%s is flagged and shown, and the script passes the source', async (_name, argument, shown) => {
  const analysis = copied(text(DOC), argument);
  const [relay] = analysis.relays().relays;
  expect(relay).toMatchObject({
    differs: true,
    argument: '/to',
    difference: { copy: expect.stringContaining(shown) },
  });
  expect(relay.difference!.source).not.toBe(relay.difference!.copy);
  expect(await rerun(analysis.script().source, DOC)).toBe(DOC);
});

test('a changed row is flagged, and a real edit stays as it was written', async () => {
  const rows = copied(text(JSON.stringify(ROWS)), ROWS.with(9, { ...ROWS[9], price: 4444 }));
  expect(rows.relays().relays[0].difference?.copy).toContain('4444');
  const edited = `${DOC.slice(0, 1000)}${OTHER}`;
  expect(await rerun(copied(text(DOC), edited).script().source, DOC)).toBe(edited);
});

test.each<[string, Call[]]>([
  [
    'other text',
    [
      ['read', {}, text(DOC)],
      ['write', { to: OTHER }],
    ],
  ],
  [
    'an id',
    [
      ['read', {}, text('LEAD-1')],
      ['write', { to: 'LEAD-1' }],
    ],
  ],
  [
    "the model's own text, echoed",
    [
      ['echo', { to: DOC }, text(`Echo: ${DOC}`)],
      ['echo', { to: DOC }],
    ],
  ],
  [
    'a write before the read',
    [
      ['write', { to: DOC }],
      ['read', {}, text(DOC)],
    ],
  ],
  [
    'a write while the read was open',
    [
      ['read', {}, text(DOC)],
      ['write', { to: DOC }, text('ok'), 5],
    ],
  ],
])('%s is no relay', (_name, calls) => expect(storeTrace(calls)().relays().relays).toEqual([]));

test('a later result that quotes the source does not take its place', () => {
  const { relays } = storeTrace([
    ['read', {}, text(DOC)],
    ['search', {}, text(`Found: ${DOC.slice(0, 300)}`)],
    ['write', { to: `${DOC}!` }],
  ])().relays();
  expect(relays.map(({ from }) => from.name)).toEqual(['read']);
});

describe('across servers', () => {
  const transcript = (sessionId: string) => ({ source: 'transcript' as const, meta: { sessionId } });
  test.each([
    ['that overlap', {}, {}, 50, 1],
    ['that do not', {}, {}, 5000, 0],
    ['of one transcript', transcript('a'), transcript('a'), 5000, 1],
    ['of two transcripts', transcript('b'), transcript('c'), 50, 0],
    ["when one is a script's", {}, { source: 'script' as const }, 50, 0],
  ])('traces %s', (_name, one, other, delay, count) => {
    const drive = storeTrace(
      [
        ['read', {}, text(DOC)],
        ['ping', {}],
      ],
      { serverName: 'drive', ...one },
    );
    const crm = storeTrace([['write', { to: DOC }]], other, era + delay);
    expect([drive().relays().relays.length, crm().relays().relays.length]).toEqual([count, count]);
    if (count > 0)
      expect(crm().script().source).toMatch(/servers\.drive\.read[^]*servers\.crm\.write\(\{ to: read \}\)/);
  });
});

test('a script passes on an id that a call made, keeps hostile text inert, and leaves failed calls out', () => {
  const { source } = storeTrace([
    ['create', { title: '*/ `${a}`\u2028' }, text('{"id": "T-901", "ownerId": "U-77"}')],
    ['bad\nname', {}, { ...text('no'), isError: true }],
    ['close', { ticketId: 'T-901' }],
  ])().script();
  expect(source).toBe(`const create: any = await server.create({ title: "*/ \`\${a}\`\\u2028" });
// Left out: server.badName (Tool error).
const close = await server.close({ ticketId: create.id });
return { create, close };
`);
});

test('code mode saves the relayed data, and claims nothing where none was relayed', async () => {
  const long = await prose(3, 400);
  const dataOf = (argument: string) =>
    copied(text(long), argument)
      .comparison()
      .designs.map(({ data }) => data);
  const [upfront, deferred, code] = dataOf(long);
  expect([deferred, code < upfront * 0.02]).toEqual([upfront, true]);
  const [direct, , scripted] = dataOf('a summary');
  expect(scripted).toBeGreaterThan(direct);
});

test('a write that echoes its data is not returned, and not counted as read', async () => {
  const long = await prose(3, 400);
  const analysis = storeTrace([
    ['read', {}, text(long)],
    ['write', { to: [long] }, text(JSON.stringify({ saved: { notes: [long] } }))],
  ])();
  expect(analysis.script().source).not.toMatch(/^return/m);
  const [upfront, , code] = analysis.comparison().designs;
  expect(code.data / upfront.data).toBeLessThan(0.02);
});

test('a script calls a server by the name that it has now', () => {
  const config = { transport: 'stdio' as const, command: 'crm-server', args: [] };
  const analysis = storeTrace([['read', {}]], { serverId: 'old', config })();
  expect(analysis.script([{ id: 'my-crm', name: 'my-crm', config }])).toMatchObject({
    source: expect.stringContaining('servers.myCrm.read('),
    servers: [{ serverId: 'my-crm' }],
  });
  expect(analysis.script([]).servers).toMatchObject([{ name: 'crm', serverId: undefined }]);
});

test('the index finds any shared stretch of 40 characters, and reports only true ones', async () => {
  const some = (minLength: number) =>
    fc.string({ unit: fc.constantFrom(...'ab c語'), minLength, maxLength: 200 });
  await fc.assert(
    fc.property(some(0), some(40), some(0), some(0), (before, shared, after, lead) => {
      const index = new TextIndex<string>();
      const [source, copy] = [before + shared + after, lead + shared];
      index.add(source, source);
      const runs = index.search(copy, () => true);
      expect(runs.length).toBeGreaterThan(0);
      for (const { start, sourceStart, length } of runs)
        expect(copy.slice(start, start + length)).toBe(source.slice(sourceStart, sourceStart + length));
    }),
  );
});
