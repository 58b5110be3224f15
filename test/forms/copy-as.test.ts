import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type CallToCopy, copyAs } from '@/lib/forms/copy-as';
import { parseJson } from '@/lib/json/exact';

const ARGUMENTS = `{"serial":9223372036854775001,"note":"it's $HOME \${PATH} \`id\`"}`;
const call = { revision: '2025-11-25', tool: 'ship', args: parseJson(ARGUMENTS) };

async function inShell(script: string) {
  const env = { ...process.env, API_KEY: 'k 1', AUTHORIZATION: 't-1', ZONE: 'north' };
  return (await promisify(execFile)('bash', ['-c', script], { env })).stdout;
}

/** The arguments that a shell would give to the copied command. */
async function wordsOf(copied: CallToCopy) {
  return (await inShell(`mcp-loupe() { printf '%s\\0' "$@"; }\n${copyAs(copied).command}`))
    .split('\0')
    .slice(0, -1);
}

async function requestsFromCurl(revision: string) {
  const requests: Array<{ headers: object; body: string }> = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: await text(request) });
    response.writeHead(200, { 'Mcp-Session-Id': 's-1' }).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  const headers = { Authorization: 'Bearer {{masked:Authorization}}', 'X-Zone': '${ZONE}' };
  const inputSchema = { properties: { note: { type: 'string', 'x-mcp-header': 'Note' } } };
  await inShell(
    copyAs({ ...call, revision, inputSchema, config: { transport: 'http', url, headers } }).curl!,
  );
  return requests;
}

describe.skipIf(process.platform === 'win32')('in a real shell', () => {
  test('the command carries the exact arguments, and credentials by reference', async () => {
    const config = {
      transport: 'stdio' as const,
      command: 'node',
      args: ['two words.js'],
      env: { API_KEY: '{{masked:API_KEY}}' },
    };
    expect(await wordsOf({ ...call, config })).toEqual([
      'call',
      'ship',
      '--args',
      ARGUMENTS,
      '--env',
      'API_KEY=k 1',
      '--',
      'node',
      'two words.js',
    ]);
    expect(await wordsOf({ ...call, config, savedName: 'my shop' })).toEqual([
      'call',
      'ship',
      '--args',
      ARGUMENTS,
      'my shop',
    ]);
  });

  test("a tool's name stays one word, with no control character to paste", async () => {
    const names = fc.string({ unit: fc.constantFrom(...'a\'"$`\\ ;\n\x1b\x03\x9b名'), minLength: 1 });
    await fc.assert(
      fc.property(names, async (tool) => {
        const copied = { ...call, tool, savedName: 's', config: { transport: 'ws' as const, url: '' } };
        expect(copyAs(copied).command).not.toMatch(/[^\P{Cc}\n]/u);
        expect((await wordsOf(copied))[1]).toBe(tool);
      }),
      { numRuns: 25 },
    );
  });

  test('curl opens a session for a 2025 server', async () => {
    const requests = await requestsFromCurl('2025-11-25');
    expect(requests.map(({ body }) => JSON.parse(body).method)).toEqual([
      'initialize',
      'notifications/initialized',
      'tools/call',
    ]);
    expect(requests[2].body).toContain(ARGUMENTS);
    expect(requests[2].headers).toMatchObject({
      'mcp-session-id': 's-1',
      authorization: 'Bearer t-1',
      'x-zone': 'north',
    });
  });

  test('curl mirrors the headers that a 2026 server needs', async () => {
    const [request, ...others] = await requestsFromCurl('2026-07-28');
    expect(others).toEqual([]);
    expect(request.headers).toMatchObject({
      'mcp-method': 'tools/call',
      'mcp-name': 'ship',
      'mcp-param-note': JSON.parse(ARGUMENTS).note,
    });
  });
});
