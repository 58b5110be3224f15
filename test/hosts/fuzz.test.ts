import * as fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { expect } from 'vitest';
import { LoupeError } from '@/lib/errors';
import { ConfigFile } from '@/lib/hosts/files/config-file';
import { matchesGlob } from '@/lib/hosts/glob';
import { HostViews } from '@/lib/hosts/views';
import { SAMPLES } from './machine';
import { test } from './support';

const textOf = (maxLength: number, ...pieces: string[]) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength });

test('a pattern matches just what its regular expression would', async () => {
  await fc.assert(
    fc.property(textOf(6, 'a', 'b', '.', '*'), textOf(6, 'a', 'b', '.'), (pattern, text) => {
      const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
      expect(matchesGlob(pattern, text)).toBe(expression.test(text));
    }),
    { numRuns: 2000 },
  );
});

test.for([
  ['claude-code', '~/.claude/settings.json', ['mcp__shop__get', 'mcp__shop', 'mcp__', '__'], 'hidden'],
  ['cursor-cli', '~/.cursor/cli-config.json', ['Mcp(shop:get)', 'Mcp(', 'shop:', ':'], 'deny'],
] as const)(
  'in %s, no allow rule beats a deny, and no deny rule allows',
  async ([gate, file, pieces, denied], { pc }) => {
    const mcpServers = { shop: { command: 'node' } };
    pc.write('~/.claude.json', { mcpServers });
    pc.write('~/.cursor/mcp.json', { mcpServers });
    const rules = fc.array(textOf(3, ...pieces, 'shop', 'get', '*', '(', ')', ' ', '\\', '專'), {
      maxLength: 3,
    });
    const verdictOf = (allow: string[], deny: string[]) => {
      pc.write(file, { permissions: { allow, deny } });
      return pc.explain(gate, 'shop', 'get');
    };
    await fc.assert(
      fc.property(rules, rules, (allow, deny) => {
        expect(verdictOf(allow, [...deny, pieces[0]]).verdict).toBe(denied);
        expect(verdictOf([], deny).verdict).not.toBe('allow');
        const { verdict, rule } = verdictOf(allow, deny);
        if (verdict !== 'ask') expect(verdict === 'allow' ? allow : deny).toContain(rule);
      }),
    );
  },
);

function* membersOf(node: unknown): Generator<[Record<string, unknown>, string]> {
  if (typeof node !== 'object' || node === null) return;
  for (const [key, value] of Object.entries(node)) {
    yield [node as Record<string, unknown>, key];
    yield* membersOf(value);
  }
}

test('a value of the wrong type, anywhere in a file, stops no report and hides no other host', async ({
  pc,
}) => {
  pc.placeSamples();
  const views = new HostViews(pc.machine);
  const hostsWithServers = () => new Set(views.overview().servers.map(({ host }) => host)).size;
  const allHosts = hostsWithServers();
  const files = Object.values(SAMPLES).filter((path) => !path.endsWith('.md'));
  const odd = fc.constantFrom<unknown>(null, true, -1, '', '${', '*', [], [[]], [7], {}, { a: {} });
  await fc.assert(
    fc.property(fc.constantFrom(...files), fc.nat(), odd, (path, place, wrong) => {
      fc.pre(wrong !== null || !path.endsWith('.toml'));
      const original = pc.read(path);
      const { value } = new ConfigFile(path, original);
      const members = [...membersOf(value)];
      const [holder, key] = members[place % members.length];
      holder[key] = wrong;
      pc.write(path, path.endsWith('.toml') ? toToml(value) : value);
      expect(hostsWithServers()).toBeGreaterThanOrEqual(allHosts - 1);
      views.grid('orders', {}, { only: 'lookup_order' });
      for (const { id } of views.overview().servers.filter(({ file }) => file === pc.pathOf(path)))
        try {
          views.wrapping('wrap', id);
        } catch (error) {
          expect(error).toBeInstanceOf(LoupeError);
        }
      pc.write(path, original);
    }),
    { numRuns: 40 },
  );
});
