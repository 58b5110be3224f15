import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countListing, countText } from '@/lib/cost/count';
import { priceOffThread } from '@/lib/cost/counter';
import { rewriteForCodex } from '@/lib/cost/hosts/codex-schema';
import { modelNames } from '@/lib/cost/hosts/names';
import { hostLimits, PROFILE_IDS } from '@/lib/cost/hosts/profiles';
import { checkResultLimits } from '@/lib/cost/hosts/result-limits';
import { priceServers } from '@/lib/cost/price';
import { parseJson } from '@/lib/json/exact';
import { object, prose, text, tool } from './tools';

const price = (tools, options = {}, server = {}) =>
  priceServers([{ name: 'shop', tools, ...server }], options);
const states = (...args) => price(...args).tools.map(({ state }) => state);
const claudeCode = { host: 'claude-code' };

describe('names', () => {
  const name = (host, server, toolName, version?) =>
    modelNames(host, [{ server, tool: toolName }], version)[0];

  test('each host has its own prefix and alphabet', () => {
    expect(name('api', 'my.shop', 'get-order')).toBe('get-order');
    expect(name('claude-code', 'my.shop', 'get-order')).toBe('mcp__my_shop__get-order');
    expect(name('claude-code', 'plugin:shop:db', 'query')).toBe('mcp__plugin_shop_db__query');
    expect(name('codex', 'my.shop', 'get-order')).toBe('mcp__my_shop__get_order');
    expect(name('cursor', 'shop', 'get-order')).toBe('mcp_shop_get-order');
  });

  test('Codex hashes what clashes or is too long, by version', () => {
    const clashing = modelNames(
      'codex',
      ['a-b', 'a_b', 'c'].map((each) => ({ server: 's', tool: each })),
    );
    expect(clashing[0]).toMatch(/^mcp__s__a_b_[\da-f]{12}$/);
    expect(new Set(clashing).size).toBe(3);
    expect(clashing[2]).toBe('mcp__s__c');
    expect(name('codex', 's', 'x'.repeat(100), '0.150.0')).toHaveLength(64);
    expect(name('codex', 's', 'x'.repeat(100))).toHaveLength(108);
    expect(name('codex', 's'.repeat(200), 'x')).toHaveLength(128);
  });
});

describe('loading', () => {
  const tools = [tool('get'), tool('pinned', { _meta: { 'anthropic/alwaysLoad': true } })];

  test('the API pays for the listing as it is, and one preamble for all servers', () => {
    const both = priceServers(['a', 'b'].map((name) => ({ name, tools, instructions: 'Be brief.' })));
    expect(both.tokens.total).toBe(countListing([...tools, ...tools]).total);
    expect(both.servers[0].instructions).toEqual({ tokens: countText('Be brief.'), chars: 9, keptChars: 9 });
    expect(price([]).tokens.total).toBe(0);
  });

  test('Claude Code pays for names, instructions and pinned tools at the start', () => {
    const { tokens, tools: costs } = price(tools, claudeCode, { instructions: 'Be brief.' });
    expect(tokens.total).toBe(287 + countText('mcp__shop__get\n') + costs[1].tokens + countText('Be brief.'));
    expect(tokens.onDemand).toBe(costs[0].tokens);
  });

  test("a server's alwaysLoad has three states", () => {
    expect(states(tools, claudeCode)).toEqual(['deferred', 'upfront']);
    expect(states(tools, claudeCode, { alwaysLoad: true })).toEqual(['upfront', 'upfront']);
    expect(states(tools, claudeCode, { alwaysLoad: false })).toEqual(['deferred', 'deferred']);
    expect(states(tools, { ...claudeCode, hostVersion: '2.1.286' }, { alwaysLoad: false })[1]).toBe(
      'upfront',
    );
  });

  test('auto defers only from its share of the window on', () => {
    expect(states(tools, { ...claudeCode, loading: 'auto' })[0]).toBe('upfront');
    expect(states(tools, { ...claudeCode, loading: 'auto', contextWindow: 300 })[0]).toBe('deferred');
  });

  test('Codex pays for no tool names, and a hidden tool costs nothing', () => {
    expect(price(tools, { host: 'codex' })).toMatchObject({ model: 'gpt-5', tokens: { tools: 0 } });
    expect(price(tools, {}, { hidden: ['pinned'] }).tokens.total).toBe(price([tools[0]]).tokens.total);
  });

  test('a worker gives the same answer', async () => {
    expect(await priceOffThread([{ name: 'shop', tools }], { host: 'codex' })).toEqual(
      price(tools, { host: 'codex' }),
    );
  });
});

describe('cuts and drops', () => {
  test.each([
    ['2.1.294', 'upfront', 2048],
    ['2.1.294', 'deferred', 2048],
    ['2.1.296', 'upfront', 4096],
    ['2.2.0', 'deferred', 16_384],
  ])('Claude Code %s, %s, pays for %i characters', (hostVersion, loading, limit) => {
    const cost = (chars) =>
      price([tool('a', { description: prose(chars) })], { ...claudeCode, hostVersion, loading }).tools[0];
    expect(cost(20_000)).toMatchObject({
      descriptionChars: 20_000,
      descriptionLimit: limit,
      tokens: cost(limit).tokens,
    });
    expect(cost(limit - 100).tokens).toBeLessThan(cost(limit).tokens);
  });

  test('a version must look like one', () => {
    expect(() => hostLimits('codex', 'latest')).toThrow(/not a version/);
  });

  test.each([
    ['claude-code', tool('x'.repeat(120)), /over 128/],
    ['claude-code', tool('a', { inputSchema: object({ 'filter[a]': text() }) }), /filter\[a\]/],
    ['claude-code', tool('a', { inputSchema: object({ id: { required: true } }) }), /id\/required/],
    ['claude-code', tool('a', { _meta: { ui: { visibility: ['app'] } } }), /apps only/],
    ['codex', tool('a', { inputSchema: object({ at: { type: 'array', items: [text()] } }) }), /tuple/],
    ['cursor', tool('x'.repeat(57)), /60 characters/],
  ])('%s drops a tool that it cannot send (%#)', (host, listed, reason) => {
    expect(price([listed], { host }).tools[0]).toMatchObject({
      atStart: 0,
      dropped: expect.stringMatching(reason),
    });
    expect(states([listed])).toEqual(['upfront']);
  });

  test('a bound written as 1.0 is still a number', () => {
    const inputSchema = parseJson('{"type":"object","properties":{"n":{"minimum":1.0}}}');
    expect(states([tool('a', { inputSchema })], claudeCode)).toEqual(['deferred']);
  });

  test('a root union is flattened, or dropped by older versions', () => {
    const union = [tool('a', { inputSchema: { anyOf: [object({ id: text() }), object({ name: text() })] } })];
    expect(states(union, claudeCode)).toEqual(['deferred']);
    expect(states(union, { ...claudeCode, hostVersion: '2.1.194' })).toEqual(['dropped']);
  });
});

describe("Codex's schemas", () => {
  test('keep only its subset', () => {
    const properties = {
      pattern: { type: 'string', pattern: '^a', title: 'P' },
      kind: { const: 'card' },
      tags: { type: 'array' },
      any: true,
      count: { minimum: 1 },
      home: { $ref: '#/$defs/Used' },
    };
    const { schema, changes } = rewriteForCodex(
      object(properties, { $defs: { Used: { type: 'object' }, Idle: text() } }),
      5000,
    );
    expect(schema).toEqual(
      object(
        {
          pattern: { type: 'string' },
          kind: { type: 'string', enum: ['card'] },
          tags: { type: 'array', items: { type: 'string' } },
          any: { type: 'string' },
          count: { type: 'number' },
          home: { $ref: '#/$defs/Used' },
        },
        { $defs: { Used: object() } },
      ),
    );
    expect(changes).toEqual(['These keywords are removed: minimum, pattern, title.']);
  });

  test('shrink no further than needed, and leave the original alone', () => {
    const original = object({ a: text(prose(6000)), b: object({ c: object({ d: object({ e: text() }) }) }) });
    const copy = structuredClone(original);
    const { schema, isShrunk } = rewriteForCodex(original, 5000);
    expect(isShrunk).toBe(true);
    expect(JSON.stringify(schema)).not.toContain('description');
    expect(schema.properties.b.properties.c.properties.d.properties.e).toEqual({ type: 'string' });
    expect(rewriteForCodex(original, 100).schema.properties.b.properties.c.properties.d).toEqual({});
    expect(original).toEqual(copy);
  });
});

test.each([
  [{ tokens: 10_000, chars: 30_000 }, 'claude-code', undefined, undefined],
  [{ tokens: 10_001 }, 'claude-code', undefined, 'warned'],
  [{ tokens: 25_001 }, 'claude-code', undefined, 'saved-to-file'],
  [{ tokens: 9000, chars: 50_001 }, 'claude-code', undefined, 'saved-to-file'],
  [{ tokens: 60_000, chars: 190_000 }, 'claude-code', 200_000, 'warned'],
  [{ tokens: 60_000, chars: 500_001 }, 'claude-code', 900_000, 'saved-to-file'],
  [{ tokens: 60_000, chars: 190_000, hasImage: true }, 'claude-code', 200_000, 'cut'],
  [{ tokens: 3000, chars: 12_000, isError: true }, 'claude-code', undefined, 'cut'],
  [{ tokens: 9000, chars: 20_000, bytes: 60_000 }, 'codex', undefined, 'cut'],
  [{ tokens: 1e6, chars: 4e6 }, 'api', undefined, undefined],
])('a result of %j under %s, declaring %s, is %s', (size, host, declared, outcome) => {
  const listed = { _meta: { 'anthropic/maxResultSizeChars': declared } };
  expect(checkResultLimits(size, host, { tool: listed })?.outcome).toBe(outcome);
});

test('whatever is listed, under any host, the parts add up to the whole', async () => {
  const anything = fc.jsonValue({ maxDepth: 3 });
  const schema = fc.dictionary(
    fc.constantFrom('type', 'properties', 'items', 'anyOf', '$defs', '$ref', 'description', 'enum'),
    anything,
  );
  const listed = fc.oneof(
    anything,
    fc.record({ name: anything, description: fc.string(), inputSchema: schema }),
  );
  await fc.assert(
    fc.property(fc.array(listed), fc.constantFrom(...PROFILE_IDS), (tools, host) => {
      const { tokens, tools: costs } = price(tools, { host });
      expect(tokens.total).toBe(tokens.preamble + tokens.tools + tokens.instructions);
      for (const cost of costs) {
        expect(Object.values(cost.parts).reduce((sum, part) => sum + part)).toBe(cost.tokens);
        expect(Math.min(...Object.values(cost.parts))).toBeGreaterThanOrEqual(0);
      }
    }),
  );
});
