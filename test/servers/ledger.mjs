// A server for scripts. It appends every call to the file in LEDGER, so a test can see what really arrived.
// With a listing file as its argument, it lists those tools, and answers each with its own arguments.
import { appendFileSync, readFileSync } from 'node:fs';
import split from 'split2';

const object = (properties = {}, required = []) => ({ type: 'object', properties, required });
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const counted = object({ count: { type: 'integer' } }, ['count']);

const own = {
  write_note: {
    inputSchema: object({ text: { type: 'string', minLength: 1 } }, ['text']),
    answer: () => text('saved'),
  },
  peek: { annotations: { readOnlyHint: true }, answer: () => text('seen') },
  structured: { outputSchema: counted, answer: () => ({ ...text('3'), structuredContent: { count: 2 } }) },
  json_text: { answer: () => text('{"items": [1, 2]}') },
  big_id: { answer: () => text('{"id": 9007199254740993, "round": 10000000000000000}') },
  picture: { answer: () => ({ content: [{ type: 'image', data: 'AA==', mimeType: 'image/png' }] }) },
  off_schema: { outputSchema: counted, answer: () => ({ content: [], structuredContent: { count: 'x' } }) },
  refuse: { answer: () => ({ ...text('The lead is locked.'), isError: true }) },
  repeat: { answer: (args) => text(args.text.repeat(args.times ?? 1)) },
  secret: { answer: () => text(`key ${process.env.API_KEY}`) },
  slow: { answer: () => new Promise((resolve) => setTimeout(resolve, 300, text('late'))) },
  hang: { answer: () => new Promise(() => {}) },
  crash: { answer: () => process.exit(1) },
};

const tools = process.argv[2]
  ? JSON.parse(readFileSync(process.argv[2], 'utf8')).tools
  : Object.entries(own).map(([name, tool]) => ({ name, inputSchema: object(), ...tool }));

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'ledger', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': ({ name, arguments: args }, line) => {
    if (process.env.LEDGER) appendFileSync(process.env.LEDGER, `${line}\n`);
    return process.argv[2] ? text(JSON.stringify({ name, args })) : own[name].answer(args);
  },
};

process.stdin
  .pipe(split())
  .on('data', async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const answer = methods[method]
      ? { result: await methods[method](params, line) }
      : { error: { code: -32601, message: 'Method not found' } };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  })
  .on('end', () => process.exit());
