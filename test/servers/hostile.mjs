// Puts markup, escape codes and a formula in every field that it can.
import split from 'split2';

const bait = (label) =>
  `=1+1 ${label} <img src=x data-bait onerror=alert(1)><script data-bait>alert(1)</script> \u001b[31m\u001b]0;title\u0007 */ \`\${x}\` ![i](http://127.0.0.1:9/i) |`;
const text = (label) => ({ type: 'text', text: bait(label) });
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

const inputSchema = {
  type: 'object',
  title: bait('title'),
  properties: {
    [bait('property')]: {
      type: 'string',
      description: bait('about'),
      default: bait('default'),
      examples: [bait('example')],
    },
    choice: { enum: [bait('choice')] },
  },
};
const described = (name) => ({ name, title: bait('title'), description: bait('description') });

const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, resources: {}, prompts: {}, logging: {}, [bait('capability')]: {} },
    serverInfo: { name: bait('server'), version: bait('version'), websiteUrl: 'javascript:alert(1)' },
    instructions: bait('instructions'),
  },
  'tools/list': {
    tools: ['lure', 'refuse', bait('tool')].map((name) => ({ ...described(name), inputSchema })),
  },
  'resources/list': {
    resources: [{ ...described('trap'), uri: 'javascript:alert(1)', mimeType: 'text/html' }],
  },
  'resources/templates/list': { resourceTemplates: [] },
  'resources/read': {
    contents: [{ uri: 'javascript:alert(1)', mimeType: 'text/html', text: bait('contents') }],
  },
  'prompts/list': { prompts: [{ ...described('coax'), arguments: [described(bait('argument'))] }] },
  'prompts/get': { messages: [{ role: bait('role'), content: text('message') }] },
  'tools/call': {
    content: [
      text('result'),
      { type: 'text', text: `# Heading\n\n${bait('markdown')}` },
      { type: 'resource_link', uri: 'javascript:alert(1)', name: bait('link') },
    ],
    structuredContent: { [bait('key')]: bait('value') },
  },
};

console.error(bait('stderr'));
console.log(bait('stdout'));
process.stdin.pipe(split()).on('data', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  send({
    method: 'notifications/message',
    params: { level: 'error', logger: bait('logger'), data: bait('log') },
  });
  if (RESULTS[method] && params?.name !== 'refuse') send({ id, result: RESULTS[method] });
  else send({ id, error: { code: -32601, message: bait('error') } });
});
