// A stdio server that lists whatever its file holds at the time, two tools a page.
import { readFileSync } from 'node:fs';
import split from 'split2';

const read = () => JSON.parse(readFileSync(process.argv[2], 'utf8'));

const RESULTS = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'listing', version: '1' },
    instructions: read().instructions,
  }),
  'tools/list': ({ cursor = '0' }) => {
    const { tools } = read();
    const end = Number(cursor) + 2;
    return {
      tools: tools.slice(Number(cursor), end),
      nextCursor: end < tools.length ? String(end) : undefined,
    };
  },
  'tools/call': () => ({ isError: true, content: [{ type: 'text', text: 'Error 500' }] }),
};

for await (const line of process.stdin.pipe(split())) {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = RESULTS[method]
    ? { result: RESULTS[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
