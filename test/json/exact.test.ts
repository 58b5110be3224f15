import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from '@/lib/json/exact';

test.each([
  '9223372036854775001',
  '{"gain":2.0,"tiny":1e-7,"upper":1E5,"zero":-0,"huge":1e999}',
  '["2.0 \\" 3.0\\\\",4.0]',
  '{"__proto__":{"serial":9007199254740993}}',
])('%s survives a round trip', (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test('ordinary JSON parses as it does natively', async () => {
  await fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(parseJson(text)).toEqual(JSON.parse(text));
    }),
  );
});

test('any number keeps its digits among any strings', async () => {
  const digits = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);
  const item = fc.oneof(
    digits,
    fc.string().map((text) => JSON.stringify(text)),
  );
  await fc.assert(
    fc.property(fc.array(item), (items) => {
      const text = `[${items.join(',')}]`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
  );
});

test.each(['{1.0:2}', '[01]', '[1.]', ''])('%j is refused', (text) => {
  expect(() => parseJson(text)).toThrow(SyntaxError);
});
