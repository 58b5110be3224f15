import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { findProcedure } from '@/lib/api';
import type { Loupe } from '@/lib/api/procedure';
import { type ErrorCode, LoupeError, type Problem, toProblem } from '@/lib/errors';
import { stringifyJson, tryParseJson } from '@/lib/json/exact';
import { storageError } from '@/lib/runtime/store';
import { MAX_MESSAGE_BYTES } from '@/lib/wire/wire';

const STATUSES: Partial<Record<ErrorCode, number>> = {
  'not-found': 404,
  conflict: 409,
  limit: 413,
  storage: 507,
  internal: 500,
};

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const body = Buffer.from(stringifyJson(value ?? null));
  response
    .writeHead(status, {
      'Content-Type': 'application/json',
      'Content-Length': body.length,
      'Cache-Control': 'no-store',
    })
    .end(body);
}

/** An upload's input is in the query, since its body is the file. */
async function readInput(request: IncomingMessage, url: URL): Promise<unknown> {
  const inQuery = url.searchParams.get('input');
  if (inQuery === null && Number(request.headers['content-length']) > MAX_MESSAGE_BYTES)
    throw new LoupeError('limit', 'The request is over 256 MiB, which is the limit.');
  return tryParseJson(inQuery ?? (await text(request)));
}

async function run(
  loupe: Loupe,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  const name = url.pathname.slice('/api/'.length);
  const procedure = request.method === 'POST' ? await findProcedure(name) : undefined;
  if (!procedure) throw new LoupeError('not-found', `There is no POST /api/${name}.`);
  const parsed = procedure.input.safeParse(await readInput(request, url));
  if (!parsed.success)
    throw new LoupeError(
      'invalid-input',
      parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'),
    );
  const left = new AbortController();
  response.on('close', () => response.writableEnded || left.abort());
  const output = await procedure.run(parsed.data, { ...loupe, signal: left.signal, upload: request });
  const { ByteStream } = await import('@/lib/api/procedure');
  if (!(output instanceof ByteStream)) return sendJson(response, 200, output);
  response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Cache-Control': 'no-store' });
  await pipeline(Readable.from(output.chunks, { objectMode: false }), response);
}

/** Runs the procedure that a request names. The guard has let it in already. */
export async function handleApi(
  loupe: Loupe,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  try {
    await run(loupe, request, response, url);
  } catch (error) {
    if (response.headersSent) return void response.destroy();
    const problem: Problem = toProblem(
      (error as Error | undefined)?.name === 'SqliteError' ? storageError(error) : error,
    );
    if (problem.code === 'internal' && !response.destroyed) console.error(error);
    sendJson(response, STATUSES[problem.code] ?? 400, problem);
  }
}
