import type { CallToolResult } from '@modelcontextprotocol/server';

export function textReply(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

export function dataReply(data: Record<string, unknown>): CallToolResult {
  return { ...textReply(JSON.stringify(data)), structuredContent: data };
}

export function errorReply(text: string): CallToolResult {
  return { ...textReply(text), isError: true };
}
