import { expect, test } from 'vitest';
import { audit, withSafeFixes } from '@/lib/cost/audit';
import { compareSnapshots, snapshotOf } from '@/lib/cost/compare';
import { RULES } from '@/lib/cost/findings/rules';
import { PROFILE_IDS } from '@/lib/cost/hosts/profiles';
import { readListingFile } from '@/lib/cost/listing-file';
import { sumOf } from '@/lib/cost/pricing';
import { listingNames, listingPath } from './token-data';

const serverOf = (name: string) => readListingFile(listingPath(name)).server;
const found = (name: string, rule: string) =>
  audit([serverOf(name)]).findings.filter((finding) => finding.rule === rule);

test("Notion's unused $defs are most of its cost", () => {
  const findings = found('notion', 'unused-defs');
  const [before, after] = [serverOf('notion').tools, withSafeFixes(serverOf('notion').tools)].map(
    (tools) => audit([{ name: 'notion', tools }]).tokens.total,
  );
  expect(findings).toHaveLength(24);
  expect(sumOf(findings, ({ tokensSaved }) => tokensSaved)).toBe(before - after);
  expect(after / before).toBeLessThan(0.3);
});

test("desktop-commander's overlong descriptions are all found", () => {
  const long = serverOf('desktop-commander').tools.filter(({ description }) => description.length > 2048);
  expect(long.length).toBeGreaterThan(0);
  expect(new Set(found('desktop-commander', 'long-description').map(({ tool }) => tool))).toEqual(
    new Set(long.map(({ name }) => name)),
  );
});

test.each(listingNames)('%s raises no error and no trust alarm, and its safe fixes break nothing', (name) => {
  const server = serverOf(name);
  for (const host of PROFILE_IDS.filter((id) => id !== 'cursor')) {
    const { findings } = audit([server], { host });
    expect(
      findings.filter(({ rule, severity }) => severity === 'error' || RULES[rule].category === 'trust'),
    ).toEqual([]);
  }
  const changes = compareSnapshots(
    snapshotOf(server, {}),
    snapshotOf({ ...server, tools: withSafeFixes(server.tools) }, {}),
  );
  expect(changes.breaking).toBe(0);
  expect(changes.tokens.change).toBeLessThanOrEqual(0);
});
