import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoupeError } from '@/lib/errors';
import { planRerun } from '@/lib/replay/plan';
import { Recording } from '@/lib/replay/recording';
import { fixture, importText, linesOf, store } from './support';

const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 't', arguments: {} } };
const response = { jsonrpc: '2.0', id: 1, result: { content: [] } };
const timed = { timestamp: '2027-01-02T10:00:00Z', duration: 5 };
const network = {
  ...timed,
  method: 'POST',
  url: 'http://127.0.0.1/mcp',
  requestHeaders: { accept: 'text/event-stream' },
  requestBody: JSON.stringify(request),
  responseStatus: 200,
  responseBody: JSON.stringify(response),
};
const SAMPLES = {
  'a trace file': readFileSync(fixture('version-1.jsonl'), 'utf8').split('\n').slice(0, 5).join('\n'),
  'JSON-RPC lines': linesOf(request, response),
  'a protocol export': JSON.stringify([{ ...timed, origin: 'client', message: request, response }]),
  'a network export': JSON.stringify([network]),
};

const TOKEN = /"(?:\\.|[^"\\])*"|[\d.]+|[^]/g;
const odd = fc.constantFrom(
  '',
  '\n',
  '{',
  'null',
  'true',
  '[]',
  '{}',
  '[[1]]',
  '-1',
  '0.5',
  '1e99',
  '1e999',
  '9007199254740993',
  '""',
  '"\\ud800"',
  '"__proto__"',
  '"id"',
  '"275760-01-01"',
);

test.each(Object.entries(SAMPLES))(
  '%s, however damaged, is refused by name or opens whole',
  async (_kind, sample) => {
    const tokens = sample.match(TOKEN)!;
    const values = [...tokens.keys()].filter((index) => tokens[index - 1] === ':');
    const place = fc.oneof(fc.constantFrom(...values), fc.nat(tokens.length - 1));
    const traceCount = store.prepare('SELECT count(*) FROM traces').pluck();
    await fc.assert(
      fc.property(fc.array(fc.tuple(place, odd), { minLength: 1, maxLength: 2 }), (damage) => {
        const replaced = new Map(damage);
        const before = traceCount.get();
        let imported: ReturnType<typeof importText>;
        try {
          imported = importText(tokens.map((token, index) => replaced.get(index) ?? token).join(''));
        } catch (error) {
          expect(error).toBeInstanceOf(LoupeError);
          expect(error).toMatchObject({
            code: 'invalid-input',
            message: expect.stringContaining('the file'),
          });
          return void expect(traceCount.get()).toBe(before);
        }
        expect(importText(imported.exported).exported).toBe(imported.exported);
        expect(planRerun(Recording.open(store, imported.trace.id)).traceId).toBe(imported.trace.id);
      }),
      { numRuns: 300 },
    );
  },
);
