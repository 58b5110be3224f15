import { spawnSync } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { inChunks } from '@/lib/traces/files/exported';
import { cliPath } from '../../support/cli';
import type { BenchCase, Row } from '../measure';

const SMALL = 100_000;
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

function* traceOf(messages: number) {
  yield `${JSON.stringify({ format: 'mcp-loupe-trace', version: 1, serverName: 'load' })}\n`;
  for (let seq = 1; seq <= messages; seq++) {
    const id = Math.ceil(seq / 2);
    const [direction, body] =
      seq % 2 === 1
        ? [
            'to-server',
            { method: 'tools/call', params: { name: 'echo', arguments: { message: `row ${id}` } } },
          ]
        : ['to-client', { result: { content: [{ type: 'text', text: `ECHO:row ${id}` }] } }];
    const raw = JSON.stringify({ jsonrpc: '2.0', id, ...body });
    yield `${JSON.stringify({ seq, at: 1.8e12 + seq, kind: 'message', direction, raw })}\n`;
  }
}

const files: BenchCase = async ({ sandbox }) => {
  const run = (...args: string[]) => {
    const start = performance.now();
    const { status, stderr } = spawnSync(
      process.execPath,
      ['--import', REPORT_PEAK, cliPath, 'traces', ...args],
      {
        env: sandbox.env,
        stdio: ['ignore', 'ignore', 'pipe'],
        encoding: 'utf8',
      },
    );
    if (status !== 0) throw new Error(stderr);
    return { ms: performance.now() - start, MB: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1000 };
  };
  const measureAt = async (messages: number) => {
    const file = join(sandbox.project, 'trace.jsonl');
    await pipeline(inChunks(traceOf(messages)), createWriteStream(file));
    const exportAs = (format: string) => run('export', 'last', '--format', format);
    return {
      Import: run('import', file),
      Export: exportAs('trace'),
      'HAR export': exportAs('har'),
      'OTLP export': exportAs('otlp'),
    };
  };
  const small = await measureAt(SMALL);
  const large = await measureAt(10 * SMALL);
  return (Object.keys(large) as Array<keyof typeof large>).flatMap((job) =>
    (['ms', 'MB'] as const).map(
      (unit): Row => ({
        name: `${job} of 1,000,000 messages, ${unit === 'ms' ? 'time' : 'peak memory'}`,
        unit,
        loupe: large[job][unit],
        against: { 'the same of 100,000': small[job][unit] },
        target: { atMost: unit === 'ms' ? 12 : 1.5 },
      }),
    ),
  );
};

export default files;
