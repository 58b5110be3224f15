// A hand-written stdio server that misbehaves as its first argument says.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import split from 'split2';

const [quirk, ...rest] = process.argv.slice(2);

const write = (line) => process.stdout.write(`${line}\n`);
const send = (message) => write(JSON.stringify({ jsonrpc: '2.0', ...message }));
const said = (text) => ({ content: [{ type: 'text', text }] });
const tool = (name) => ({ name, inputSchema: { type: 'object' } });
const never = new Promise(() => {});

const PAGES = {
  paged: (cursor) =>
    ({
      undefined: { tools: [tool('t1'), tool('t2')], nextCursor: 'p=2' },
      'p=2': { tools: [tool('t3')], nextCursor: '' },
      '': { tools: [tool('t4')], nextCursor: null },
    })[cursor],
  looping: (cursor) => ({ tools: [tool(cursor ? 't2' : 't1')], nextCursor: 'again' }),
  malformed: () => ({
    tools: [
      { name: 'tick', inputSchema: {} },
      null,
      { description: 'nameless' },
      { ...tool('tock'), 'x-extra': 1 },
    ],
  }),
};

const TOOLS = {
  argv: () => said(JSON.stringify(rest)),
  env: ({ name }) => said(process.env[name] ?? '(unset)'),
  leak({ name }) {
    console.error(`using ${process.env[name]}`);
    return said(
      JSON.stringify({ nested: process.env[name], inUrl: encodeURIComponent(process.env[name]), argv: rest }),
    );
  },
  async bake({ steps, everyMs }, progressToken) {
    for (let progress = 1; progress <= steps; progress++) {
      await sleep(everyMs);
      send({ method: 'notifications/progress', params: { progressToken, progress, total: steps } });
    }
    return said('baked');
  },
  hang: () => never,
  strange() {
    send({ method: 'notifications/unheard-of' });
    send({ id: 'q', method: 'unheard/of' });
    return { content: [{ type: 'hologram', depth: 3 }], novel: true };
  },
  grow() {
    TOOLS.grown = () => said('new');
    send({ method: 'notifications/tools/list_changed' });
    return said('grew');
  },
  /** Starts two children that ignore SIGTERM, one of them in a session of its own. */
  async breed() {
    const script = 'process.on("SIGTERM", () => {}); console.log(); setInterval(() => {}, 1000)';
    const children = [false, true].map((detached) => spawn(process.execPath, ['-e', script], { detached }));
    await Promise.all(children.map((child) => new Promise((resolve) => child.stdout.once('data', resolve))));
    return said(JSON.stringify([process.pid, ...children.map(({ pid }) => pid)]));
  },
  tock: () => said('tocked'),
  mirror: () => never,
};

async function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || method === undefined) return;
  if (method === 'server/discover' && quirk === 'dies-on-probe') process.exit(1);
  if (method === 'server/discover' && quirk === 'ignores-probe') return;
  if (method === 'server/discover' && quirk === 'agrees-to-all') return send({ id, result: {} });
  if (params?.name === 'mirror')
    return write(`{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${line}}}`);
  const methods = {
    initialize: () => ({
      protocolVersion: quirk === 'old' ? '2024-11-05' : params.protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 'awkward', version: '1' },
    }),
    'tools/list': () => PAGES[quirk]?.(params?.cursor) ?? { tools: Object.keys(TOOLS).map(tool) },
    'tools/call': () => TOOLS[params.name](params.arguments, params._meta?.progressToken),
  };
  const reply = methods[method]
    ? { result: await methods[method]() }
    : { error: { code: -32601, message: 'Method not found' } };
  if (quirk === 'batches')
    write(
      JSON.stringify([
        { jsonrpc: '2.0', method: 'notifications/unheard-of' },
        { jsonrpc: '2.0', id, ...reply, extra: 1 },
      ]),
    );
  else send({ id, ...reply });
}

if (quirk === 'noisy') {
  write('\u001b[33mwarming up\u001b[0m');
  write('{"level":30,"msg":"a JSON log"}');
  process.stdout.write(Buffer.from([0xff, 0xfe, 0x0a]));
}
if (quirk === 'broken') {
  console.error('Error: SHOP_URL is not set');
  process.exit(3);
}
process.stdin.pipe(split()).on('data', (line) => quirk === 'mute' || answer(line));
