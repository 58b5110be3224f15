import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Sandbox } from '../support/sandbox';

interface Entry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Starts an entry as a host does, with almost no environment, and calls one tool through the real SDK. */
export async function callAsHost(
  sandbox: Sandbox,
  { command, args, env }: Entry,
  name: string,
  input: Record<string, unknown>,
) {
  const client = new Client({ name: 'a-host', version: '1.0.0' });
  const basics = { HOME: sandbox.home, MCP_LOUPE_KEYCHAIN: 'off' };
  await client.connect(
    new StdioClientTransport({ command, args, env: { ...basics, ...env }, cwd: sandbox.project }),
  );
  try {
    await client.listTools();
    return await client.callTool({ name, arguments: input });
  } finally {
    await client.close();
  }
}
