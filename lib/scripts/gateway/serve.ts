import { PassThrough, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { EventSink } from '../../traces/events';
import { LineSplitter } from '../../wire/lines';

/** Serves on this process's stdio, and records each line as it passes. Resolves when the client has gone. */
export async function serveRecorded(createServer: () => McpServer, trace: EventSink): Promise<void> {
  const heard = new LineSplitter((line) =>
    trace.record({ kind: 'message', direction: 'to-server', ...line }),
  );
  const said = new LineSplitter((line) => trace.record({ kind: 'message', direction: 'to-client', ...line }));
  const input = new PassThrough();
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      said.push(chunk);
      process.stdout.write(chunk, () => done());
    },
  });
  process.stdin.on('data', (chunk: Buffer) => {
    try {
      heard.push(chunk);
    } catch (error) {
      process.stdin.destroy(error as Error);
    }
  });
  process.stdin.pipe(input);
  const served = serveStdio(createServer, { transport: new StdioServerTransport(input, output) });
  await finished(process.stdin, { writable: false }).finally(() => served.close());
}
