import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { toCsv, toHtml, toMarkdown } from '@/lib/cost/reports/formats';
import { type Brevity, outlineOf, WHOLE } from '@/lib/cost/reports/outline';
import type { Report } from '@/lib/cost/reports/report';
import { LoupeError, messageOf } from '@/lib/errors';
import { excerpt } from '@/lib/format';
import { paint, print, printTable, remark, safe } from '../terminal/output';

export const FORMATS = ['table', 'json', 'markdown', 'csv', 'html'] as const;
type Format = (typeof FORMATS)[number];

export interface OutputOptions {
  format?: Format;
  json?: boolean;
  output?: string;
  all?: boolean;
}

const EXTENSIONS: Record<string, Format> = {
  '.json': 'json',
  '.md': 'markdown',
  '.csv': 'csv',
  '.html': 'html',
};
const BRIEF: Brevity = { tools: 30, findingsPerRule: 3 };
const CELL_CHARS = 70;

export function writeFile(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    throw new LoupeError(
      'invalid-input',
      `Cannot write ${path}: ${messageOf(error)}.`,
      'Check that its folder exists.',
    );
  }
}

function printOutline(report: Report, brevity: Brevity): void {
  const line = (text: string): string => excerpt(text, 2000);
  for (const { title, level, lines = [], items = [], table, footer } of outlineOf(report, brevity)) {
    if (level > 1) print();
    print(paint(level === 3 ? 'cyan' : 'bold', line(title)));
    for (const text of lines) print(safe(line(text)));
    for (const item of items) print(`  ${safe(line(item))}`);
    if (table)
      printTable(
        table.columns.map(({ title: name, isNumber }) => ({
          title: name,
          align: isNumber ? 'right' : undefined,
        })),
        table.rows.map((row) => row.map((cell) => excerpt(cell, CELL_CHARS))),
      );
    if (footer) print(paint('dim', `${level === 3 ? '  ' : ''}${footer}`));
  }
}

function formatOf({ format, json, output }: OutputOptions): Format {
  const chosen = json ? 'json' : (format ?? EXTENSIONS[extname(output ?? '')] ?? 'table');
  if (chosen !== 'table' || !output) return chosen;
  throw new LoupeError(
    'usage',
    `There is no format for ${output}.`,
    'End its name in .json, .md, .csv or .html, or add --format.',
  );
}

export function writeReport(report: Report, options: OutputOptions): void {
  const format = formatOf(options);
  if (format === 'table') return printOutline(report, options.all ? WHOLE : BRIEF);
  const writers = {
    json: () => `${safe(JSON.stringify(report, null, 2))}\n`,
    markdown: () => toMarkdown(report),
    csv: () => toCsv(report),
    html: () => toHtml(report),
  };
  if (options.output) writeFile(options.output, writers[format]());
  else process.stdout.write(writers[format]());
  for (const warning of report.warnings) remark(warning, 'yellow');
  for (const failure of report.failures) remark(failure, 'red');
}
