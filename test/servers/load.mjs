// A 2025-11-25 server for size and speed: `load.mjs [TOOLS] [PORT]`, on stdio unless a port is given.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [toolCount = 0, port] = process.argv.slice(2).map(Number);

const object = (properties, required = []) => ({ type: 'object', properties, required });
const reply = (words) => ({ content: [{ type: 'text', text: words }] });

const VERBS = ['list', 'get', 'create', 'update', 'delete', 'search', 'archive', 'export'];
const NOUNS = ['issue', 'invoice', 'customer', 'repo', 'page', 'ticket', 'order', 'event', 'file', 'deal'];

function fillerTool(index) {
  const [verb, noun] = [VERBS[index % 8], NOUNS[Math.floor(index / 8) % 10]];
  const moment = { type: 'string', format: 'date-time' };
  return {
    name: `${verb}_${noun}_${String(index).padStart(4, '0')}`,
    description: `Runs ${verb} on the ${noun} records of a workspace. Choose it when a request concerns a ${noun}. Long answers come in pages, so hand back the last cursor to go on. It needs the ${noun}:${verb} scope.`,
    inputSchema: object(
      {
        id: { type: 'string', description: `The identifier of one ${noun}` },
        state: { type: 'string', enum: ['open', 'closed', 'all'], description: 'Which to include' },
        limit: { type: 'integer', minimum: 1, maximum: 100, default: 30, description: 'Rows a page' },
        labels: { type: 'array', items: { type: 'string' }, description: 'Required labels' },
        range: object({ from: moment, to: moment }),
      },
      ['id'],
    ),
  };
}

function bigJson(length) {
  const rows = [];
  for (let id = 0, size = 0; size < length; id++) {
    rows.push({ id, name: `BIGSTART row ${id}`, email: `u${id}@example.com`, active: id % 2 === 0 });
    size += JSON.stringify(rows[id]).length + 1;
  }
  return JSON.stringify(rows);
}

const LINE = 'Pack my box with five dozen liquor jugs, then send it on its way by rail.\n';

const TOOLS = {
  echo: {
    inputSchema: object({ message: { type: 'string' } }, ['message']),
    run: ({ message }) => reply(`ECHO:${message}`),
  },
  flood: {
    inputSchema: object({ count: { type: 'integer' } }, ['count']),
    async run({ count }, send) {
      for (let line = 1; line <= count; line++)
        await send({
          method: 'notifications/message',
          params: { level: 'info', logger: 'load', data: `line ${line} of ${count}` },
        });
      return reply(`FLOOD_DONE_${count}`);
    },
  },
  big: {
    inputSchema: object({ kb: { type: 'integer' }, json: { type: 'boolean' } }, ['kb']),
    run: ({ kb, json }) => reply(json ? bigJson(kb * 1024) : 'BIGSTART\n'.padEnd(kb * 1024, LINE)),
  },
  crash: {
    inputSchema: object({}),
    run() {
      process.stderr.write('FATAL: crashed on purpose\n', () => process.exit(1));
      return new Promise(() => {});
    },
  },
};

const tools = Object.entries(TOOLS).map(([name, { inputSchema }]) => ({
  name,
  description: `The ${name} tool`,
  inputSchema,
}));
while (tools.length < toolCount) tools.push(fillerTool(tools.length));

const METHODS = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, logging: {} },
    serverInfo: { name: 'load', version: '1.0.0' },
  }),
  ping: () => ({}),
  'logging/setLevel': () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': ({ name, arguments: args = {} }, send) =>
    TOOLS[name]?.run(args, send) ?? reply(`GOT:${JSON.stringify(args)}`),
};

async function answer({ id, method, params }, stream, frame) {
  const send = (message) =>
    stream.write(frame(JSON.stringify({ jsonrpc: '2.0', ...message }))) || once(stream, 'drain');
  if (METHODS[method]) await send({ id, result: await METHODS[method](params, send) });
  else await send({ id, error: { code: -32601, message: 'Method not found' } });
}

const isRequest = ({ id, method }) => id !== undefined && method !== undefined;

if (port === undefined) {
  const lines = createInterface({ input: process.stdin }).on('close', () => process.exit());
  lines.on(
    'line',
    (line) => isRequest(JSON.parse(line)) && answer(JSON.parse(line), process.stdout, (json) => `${json}\n`),
  );
} else {
  const server = createServer(async (request, response) => {
    // One of the benchmark's peers connects from its page.
    for (const part of ['Origin', 'Headers', 'Methods'])
      response.setHeader(`Access-Control-Allow-${part}`, '*');
    if (request.url !== '/mcp') return response.writeHead(404).end();
    if (request.method !== 'POST') return response.writeHead(request.method === 'OPTIONS' ? 204 : 405).end();
    const message = JSON.parse(await text(request));
    if (!isRequest(message)) return response.writeHead(202).end();
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    await answer(message, response, (json) => `event: message\ndata: ${json}\n\n`);
    response.end();
  });
  server.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}
