import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { audit } from '@/lib/cost/audit';
import { countListing, countResult, countText, countTool, renderDefinition } from '@/lib/cost/count';
import { countResultText, countTools } from '@/lib/cost/counter';
import { definitionOf } from '@/lib/cost/definition';
import { KEYWORD_RULES, metaSchemaProblem } from '@/lib/cost/hosts/meta-schema';
import { findModel } from '@/lib/cost/models';
import { conversationCost } from '@/lib/cost/money';
import { sortedJson } from '@/lib/cost/render-claude';
import { schemaNodes } from '@/lib/cost/schema-nodes';
import { object, prose, text, tool } from './tools';

const FAMILIES = ['claude-opus-5', 'claude-sonnet-4.5', 'gpt-5'] as const;
const weather = {
  name: 'weather',
  title: 'For the host only',
  description: 'Météo "now"',
  inputSchema: object(
    { unit: { enum: ['C', 'F'], default: 'C' }, city: text('A city.') },
    { required: ['city'] },
  ),
};

describe('what a model gets', () => {
  test('Claude reads sorted, spaced JSON', () => {
    expect(renderDefinition(definitionOf(weather), 'claude-opus-5')).toBe(
      '<function>{"description": "Météo \\"now\\"", "name": "weather", "parameters": {"properties": {"city": {"description": "A city.", "type": "string"}, "unit": {"default": "C", "enum": ["C", "F"]}}, "required": ["city"], "type": "object"}}</function>\n',
    );
  });

  test('OpenAI reads a TypeScript type', () => {
    expect(renderDefinition(definitionOf(weather), 'gpt-5')).toBe(
      '// Météo "now"\ntype weather = (_: {\nunit?: "C" | "F", // default: "C"\n// A city.\ncity: string,\n}) => any;\n\n',
    );
  });

  test('sorted JSON keeps any value', async () => {
    await fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
        expect(JSON.parse(sortedJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
      }),
    );
  });
});

test("OpenAI's count of a long text is the tokenizer's own", () => {
  expect(countText(prose(100_000), 'gpt-5')).toBe(encode(prose(100_000)).length);
});

test.each(FAMILIES)('%s counts awkward input', (model) => {
  expect(countText('', model)).toBe(0);
  expect(countText('<|endoftext|><|im_start|>', model)).toBeGreaterThan(6);
  for (const unit of ['a', '漢', '😀', '\ud800'])
    expect(countText(unit.repeat(1e6 / 4), model)).toBeGreaterThan(25_000);
  for (const malformed of [null, 7, {}, { name: 1, inputSchema: [] }])
    expect(countTool(malformed, model)).toBeGreaterThan(0);
});

test.each(['a', ' ', '\n', '-', 'read ', '\u200b'])('a megabyte of %j is audited', (unit) => {
  const huge = unit.repeat(1e6 / unit.length);
  const { tools } = audit([
    { name: 's', tools: [tool(huge, { description: huge, inputSchema: object({ [huge]: text(huge) }) })] },
  ]);
  expect(tools[0].descriptionChars).toBe(1e6);
});

test('a schema nested 50,000 deep is counted and reported', async () => {
  const deep = tool('deep', {
    inputSchema: JSON.parse(`${'{"items":'.repeat(50_000)}{}${'}'.repeat(50_000)}`),
  });
  for (const host of ['api', 'claude-code', 'codex'])
    expect(audit([{ name: 's', tools: [deep] }], { host }).findings[0].message).toContain(
      'nests over 200 levels',
    );
  expect((await countTools([deep])).tools[0]).toBeGreaterThan(200);
});

test('an estimate grows in step with the text', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (sample) => {
      const ten = countText(`${sample}\n`.repeat(10));
      expect(Math.abs(countText(`${sample}\n`.repeat(100)) - ten * 10)).toBeLessThan(20);
    }),
  );
});

describe('results', () => {
  const block = (words) => ({ type: 'text', text: words });
  const png = (width, height) => {
    const header = Buffer.from('89504e470d0a1a0a0000000d49484452000000000000000008060000', 'hex');
    header.writeUInt32BE(width, 16);
    header.writeUInt32BE(height, 20);
    return {
      type: 'image',
      mimeType: 'image/png',
      data: Buffer.concat([header, Buffer.alloc(50_000)]).toString('base64'),
    };
  };

  test('text counts as itself, wherever a result holds it', () => {
    const words = prose(300);
    for (const result of [
      { content: [block(words)], _meta: { unseen: prose(900) } },
      { content: [{ type: 'resource', resource: { uri: 'a:b', text: words } }] },
      { contents: [{ uri: 'a:b', text: words }] },
      { messages: [{ role: 'user', content: block(words) }] },
    ])
      expect(countResult(result)).toBe(countText(words));
  });

  test('structured content takes the place of text', () => {
    expect(countResult({ content: [block(prose(300))], structuredContent: { a: 1 } })).toBe(
      countText('{"a":1}'),
    );
  });

  test('an image costs by its area, not its bytes', () => {
    expect(countResult({ content: [png(300, 250)] })).toBe(100);
    expect(countResult({ content: [png(9000, 9000)] })).toBe(1600);
  });

  test('the worker agrees', async () => {
    expect(await countTools([weather])).toEqual(countListing([weather]));
    expect(
      await countResultText(JSON.stringify({ id: 1, result: { content: [block('Hello there')] } })),
    ).toBe(countText('Hello there'));
    expect(await countResultText('{"id":1,"error":{"code":1,"message":"No such order"}}')).toBe(
      countText('No such order'),
    );
  });
});

test('the meta-schema table agrees with Ajv', () => {
  const ajv = new Ajv2020({ validateFormats: false });
  const keywords = [...KEYWORD_RULES.keys()].filter(
    (keyword) => !['$schema', '$id', '$anchor'].includes(keyword),
  );
  const leaves = [
    true,
    null,
    0,
    -1,
    1.5,
    2,
    'string',
    'word',
    [],
    ['string'],
    ['a', 'a'],
    [true],
    {},
    { a: ['b'] },
    { a: {} },
    [{ type: 7 }],
    { type: 'text' },
  ];
  for (const keyword of keywords)
    for (const value of leaves) {
      const schema = { [keyword]: value };
      expect(metaSchemaProblem(schemaNodes(schema)) === undefined, JSON.stringify(schema)).toBe(
        ajv.validateSchema(schema),
      );
    }
});

test('a model is found by its API name too', () => {
  expect(['claude-sonnet-4-5-20250929', 'gpt-5-2025-08-07', 'gpt-7'].map(findModel)).toEqual([
    'claude-sonnet-4.5',
    'gpt-5',
    undefined,
  ]);
});

test('a cached conversation writes once and reads after', () => {
  expect(conversationCost(500_000, 11, { input: 4, cacheWrite: 5, cacheRead: 0.5 })).toEqual({
    uncached: 22,
    cached: 5,
  });
});
