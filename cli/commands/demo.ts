import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { demoServerFactory } from '@/lib/demo/server';
import { foreignRequestReason, listenOnLoopback } from '@/lib/runtime/loopback';
import { portNumber } from '../arguments';
import { print } from '../terminal/output';

export function define(command: Command): void {
  command
    .option('--listen <port>', 'serve Streamable HTTP on this port, and not stdio', portNumber)
    .option('--modern-only', 'refuse clients that open with initialize')
    .action(async ({ listen, modernOnly }: { listen?: number; modernOnly?: boolean }) => {
      const factory = demoServerFactory();
      const eras = modernOnly ? { legacy: 'reject' as const } : {};
      if (listen === undefined) return void serveStdio(factory, eras);
      const handle = toNodeHandler(createMcpHandler(factory, eras));
      const server = createServer((request, response) => {
        const refusal = foreignRequestReason(request);
        if (refusal) response.writeHead(403).end(refusal);
        else void handle(request, response);
      });
      print(`The demo server is at http://127.0.0.1:${await listenOnLoopback(server, listen)}/mcp`);
    });
}
