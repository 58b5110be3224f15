import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { headerAnnotationProblem, parameterHeaders } from '@/lib/protocol/mirrored-headers';
import { expandTemplate, templateSchema } from '@/lib/protocol/uri-template';
import { LineSplitter } from '@/lib/wire/lines';

test('lines are the same bytes, however the stream is cut', async () => {
  const line = fc.oneof(
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  await fc.assert(
    fc.property(
      fc.array(line),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      (lines, sizes) => {
        const stream = Buffer.concat(lines.flatMap((bytes) => [bytes, Buffer.from('\n')]));
        const seen: Buffer[] = [];
        const splitter = new LineSplitter(({ raw, rawBase64 }) =>
          seen.push(
            raw === undefined ? Buffer.from(rawBase64, 'base64') : Buffer.from(raw),
            Buffer.from('\n'),
          ),
        );
        for (let at = 0, turn = 0; at < stream.length; turn++)
          splitter.push(stream.subarray(at, (at += sizes[turn % sizes.length])));
        splitter.end();
        expect(Buffer.concat(seen)).toEqual(stream);
      },
    ),
  );
});

test('template variables are all asked for, and encoded', () => {
  const template = 'depot://bins/{code}{?view,tags*}';
  expect(templateSchema(template)).toMatchObject({
    properties: { code: {}, view: {}, tags: { type: 'array' } },
    required: ['code'],
  });
  expect(expandTemplate(template, { code: 'a/b', view: 'top row' })).toBe(
    'depot://bins/a%2Fb?view=top%20row',
  );
});

test('arguments are mirrored in headers, wrapped where HTTP could not carry them', () => {
  const header = (name: string, type: string) => ({ type, 'x-mcp-header': name });
  const schema = {
    properties: {
      city: header('City', 'string'),
      deep: { properties: { count: header('Count', 'integer') } },
      flag: header('Flag', 'boolean'),
    },
  };
  expect(parameterHeaders(schema, { city: 'Köln', deep: { count: 7 }, flag: null })).toEqual({
    'Mcp-Param-City': '=?base64?S8O2bG4=?=',
    'Mcp-Param-Count': '7',
  });
  expect(headerAnnotationProblem(schema)).toBeUndefined();
  expect(headerAnnotationProblem({ properties: { ratio: header('Ratio', 'number') } })).toContain(
    'not on a string',
  );
  expect(headerAnnotationProblem({ properties: { list: { items: header('Item', 'string') } } })).toContain(
    '`properties` alone',
  );
});
