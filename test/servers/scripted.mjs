// Lists the tools in a JSON file, and appends each call to a log exactly as it arrived.
// A tool answers with its `replies` in turn (JSON-RPC members, or null for silence), or else echoes its arguments' text.
// Usage: node scripted.mjs TOOLS_FILE LOG_FILE
import { appendFileSync, readFileSync } from 'node:fs';
import split from 'split2';

const [toolsFile, logFile] = process.argv.slice(2);
const tools = JSON.parse(readFileSync(toolsFile, 'utf8'));

function call(line, { name }) {
  const argumentsText = /"arguments":(.*?)(,"_meta":\{"progressToken":[^}]*\})?\}\}$/s.exec(line)[1];
  appendFileSync(logFile, `${argumentsText}\n`);
  const { replies } = tools.find((tool) => tool.name === name);
  if (!replies) return { result: { content: [{ type: 'text', text: `Received ${argumentsText}` }] } };
  return replies.length > 1 ? replies.shift() : replies[0];
}

function reply(line, { method, params }) {
  const serverInfo = { name: 'scripted', version: '1.0.0' };
  if (method === 'initialize')
    return { result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo } };
  if (method === 'tools/list')
    return {
      result: {
        tools: tools.map((tool) => ({ inputSchema: { type: 'object' }, ...tool, replies: undefined })),
      },
    };
  return method === 'tools/call'
    ? call(line, params)
    : { error: { code: -32601, message: 'Method not found' } };
}

for await (const line of process.stdin.pipe(split())) {
  const request = JSON.parse(line);
  const answer = request.id !== undefined && reply(line, request);
  if (answer) console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer }));
}
