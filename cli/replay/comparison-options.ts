import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { LoupeError, messageOf } from '@/lib/errors';
import type { CompareOptions } from '@/lib/replay/compare';
import { parseIgnoreRule } from '@/lib/replay/diff/ignore-rules';
import { toJUnit } from '@/lib/replay/junit';
import { parseMapping } from '@/lib/replay/mappings';
import type { Comparison } from '@/lib/replay/report';
import { readTextFile } from '@/lib/runtime/text-file';
import type { Store } from '@/prisma-free-db/database';
import { deleteIgnoreRule, insertIgnoreRule, listIgnoreRules } from '@/prisma-free-db/replay';
import { collect } from '../arguments';
import { printJson } from '../terminal/output';
import { printComparison } from './print';

const EXIT_CODES = { same: 0, different: 1, inconclusive: 2 };

export interface ComparisonOptions {
  map?: string[];
  ignore?: string[];
  ignoreFile?: string;
  saveIgnore?: string[];
  forgetIgnore?: string[];
  strict?: boolean;
  json?: boolean;
  junit?: string;
}

export function addComparisonOptions(command: Command): Command {
  return command
    .option('--map <old=new>', 'rewrite a recorded path or value (repeatable)', collect)
    .option('--ignore <[tool:]jsonpath>', 'do not count differences here (repeatable)', collect)
    .option('--ignore-file <file>', 'ignore rules, one a line')
    .option('--save-ignore <rule>', 'ignore this now, and in every later comparison for this server', collect)
    .option('--forget-ignore <rule>', 'remove a saved rule', collect)
    .option('--strict', 'count timestamps and generated ids as changes')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write a JUnit report');
}

function rulesIn(file: string): string[] {
  const lines = readTextFile(file).split('\n');
  return lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));
}

/** Checks the options, and saves or forgets the rules that they name. */
export function compareOptionsOf(
  store: Store,
  serverName: string,
  options: ComparisonOptions,
): Required<CompareOptions> {
  const { map = [], ignore = [], ignoreFile, saveIgnore = [], forgetIgnore = [], strict = false } = options;
  const given = [...ignore, ...(ignoreFile === undefined ? [] : rulesIn(ignoreFile))];
  const mappings = map.map(parseMapping);
  for (const rule of [...given, ...saveIgnore]) parseIgnoreRule(rule);
  for (const rule of forgetIgnore)
    if (!deleteIgnoreRule(store, { serverName, rule }))
      throw new LoupeError(
        'not-found',
        `${serverName} has no saved rule ${rule}.`,
        `Its rules: ${listIgnoreRules(store, serverName).join(', ') || 'none'}.`,
      );
  for (const rule of saveIgnore) insertIgnoreRule(store, { serverName, rule });
  return {
    mappings,
    ignoreRules: [...new Set([...listIgnoreRules(store, serverName), ...given])],
    isStrict: strict,
  };
}

export function reportComparison(comparison: Comparison, { json, junit }: ComparisonOptions): void {
  if (json) printJson(comparison);
  else printComparison(comparison);
  process.exitCode = EXIT_CODES[comparison.outcome];
  if (junit === undefined) return;
  try {
    writeFileSync(junit, toJUnit(comparison));
  } catch (error) {
    throw new LoupeError(
      'invalid-input',
      `Cannot write ${junit}: ${messageOf(error)}.`,
      'Choose a file in a folder that exists.',
    );
  }
}
