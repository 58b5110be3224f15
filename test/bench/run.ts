// `npm run bench [-- CASE…]` prints a Markdown table, and exits 1 when a target is missed.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { chromium } from '@playwright/test';
import { launchOptions } from '../support/browser';
import { createSandbox, enterSandbox } from '../support/sandbox';
import type { BenchCase, Row } from './measure';

const figure = (value: number) =>
  Number.isFinite(value) ? Number(value.toPrecision(3)).toLocaleString('en') : 'no result';

function line({ name, unit, loupe, against, target }: Row) {
  const best = Math.min(...Object.values(against));
  const isMet = 'better' in target ? best / loupe >= target.better : loupe / best <= target.atMost;
  if (!isMet) process.exitCode = 1;
  const others = Object.entries(against).map(
    ([other, value]) => `${other} ${figure(value)}${Number.isFinite(value) ? ` ${unit}` : ''}`,
  );
  const [ratio, goal] =
    'better' in target
      ? [`${figure(best / loupe)}× better`, `${target.better}× better`]
      : [`${figure(loupe / best)}×`, `at most ${target.atMost}×`];
  return `| ${name} | ${figure(loupe)} ${unit} | ${others.join('; ')} | ${ratio} | ${goal} | ${isMet ? 'met' : '**missed**'} |`;
}

const folder = join(import.meta.dirname, 'cases');
const wanted = process.argv.slice(2);
const browser = await chromium.launch(launchOptions());
console.log(
  `Node ${process.version}, ${cpus().length} cores (${cpus()[0].model}), Chromium ${browser.version()}\n`,
);
console.log('| Case | Loupe | Against | Ratio | Target | |\n|---|---|---|---|---|---|');
for (const file of readdirSync(folder).sort()) {
  if (!file.endsWith('.ts') || (wanted.length > 0 && !wanted.includes(basename(file, '.ts')))) continue;
  const sandbox = createSandbox();
  // Cases that run Loupe's code in this process must not see the real home either.
  enterSandbox(sandbox);
  const run: BenchCase = (await import(join(folder, file))).default;
  for await (const row of await run({ sandbox, browser })) console.log(line(row));
  sandbox.remove();
}
await browser.close();
process.exit();
