// A server on the 1.x SDK, as many users still run.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'old-sdk', version: '1.0.0' });
server.registerTool(
  'greet',
  { description: 'Greets someone', inputSchema: { who: z.string() } },
  ({ who }) => ({ content: [{ type: 'text', text: `Hello, ${who}` }] }),
);
await server.connect(new StdioServerTransport());
