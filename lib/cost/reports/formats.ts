import { PART_LABELS, PARTS } from '../pricing';
import { cutChars } from '../wording';
import { type Brevity, outlineOf, type Section, type Table, WHOLE } from './outline';
import type { Report } from './report';

/** Control and direction characters could hide or reorder what a reader sees, so they are spelled out. */
function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** Also breaks up what a forge would turn into a link, a mention or an emoji. */
function markdownText(text: string): string {
  return visible(text)
    .replace(/[\\`*[\]<>|&~$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+#]/gu, '\\$&')
    .replace(/(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=@)(?=\w)/gi, '<!---->');
}

function markdownTable({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [
    line(columns.map(({ title }) => title)),
    line(columns.map(({ isNumber }) => (isNumber ? '--:' : '---'))),
    ...rows.map((row) => line(row.map(markdownText))),
  ].join('\n');
}

export function toMarkdown(report: Report, brevity: Brevity = WHOLE): string {
  const blocks = outlineOf(report, brevity).flatMap(({ title, level, lines, items, table, footer }) => [
    `${'#'.repeat(level)} ${markdownText(title)}`,
    lines?.map(markdownText).join('  \n'),
    items?.map((item) => `- ${markdownText(item)}`).join('\n'),
    table && markdownTable(table),
    footer && markdownText(footer),
  ]);
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** A leading apostrophe keeps a spreadsheet from running text as a formula. */
function csvCell(value: string | number): string {
  if (typeof value === 'number') return String(value);
  const text = visible(value).replace(/^\s*[=+\-@]/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv({ tools, findings }: Report): string {
  const rulesByTool = new Map<string, Set<string>>();
  for (const { server, tool, rule } of findings) {
    const key = JSON.stringify([server, tool]);
    rulesByTool.set(key, (rulesByTool.get(key) ?? new Set<string>()).add(rule));
  }
  const header = [
    'server',
    'tool',
    'model_name',
    'state',
    'tokens',
    'tokens_at_start',
    ...PARTS.map((part) => `${part}_tokens`),
    'description_chars',
    'cut_chars',
    'findings',
  ];
  const rows = tools.map((tool) => [
    tool.server,
    tool.name,
    tool.modelName,
    tool.state,
    tool.tokens,
    tool.atStart,
    ...PARTS.map((part) => tool.parts[part]),
    tool.descriptionChars,
    cutChars(tool),
    [...(rulesByTool.get(JSON.stringify([tool.server, tool.name])) ?? [])].join(' '),
  ]);
  return [header, ...rows].map((row) => `${row.map(csvCell).join(',')}\r\n`).join('');
}

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1.5rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.15rem; margin-top: 2rem; } h3 { font-size: 1rem; margin: 1.25rem 0 0; }
p, ul { margin: .25rem 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; border-bottom: 1px solid #8884; text-align: left; }
.number { text-align: right; white-space: nowrap; }
.chart { display: grid; grid-template-columns: minmax(8rem, max-content) 1fr; gap: 3px .75rem; align-items: center; margin-top: 1.5rem; }
.bar { display: flex; height: .9rem; } .key { display: inline-block; width: .7rem; height: .7rem; margin: 0 .3rem 0 0; }
.legend span { margin-right: 1rem; }
.name { background: #d98a1f; } .description { background: #5b58e0; } .parameters { background: #1fa39a; } .structure { background: #8a93a5; }`;

const CHARTED_TOOLS = 12;

function html(text: string): string {
  return visible(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function htmlTable({ columns, rows }: Table): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell, index) => `<${tag}${columns[index]?.isNumber ? ' class="number"' : ''}>${html(cell)}</${tag}>`).join('')}</tr>`;
  const head = row(
    'th',
    columns.map(({ title }) => title),
  );
  return `<table><thead>${head}</thead><tbody>\n${rows.map((cells) => row('td', cells)).join('\n')}\n</tbody></table>`;
}

function htmlSection({ title, level, lines = [], items, table, footer }: Section): string {
  return [
    `<h${level}>${html(title)}</h${level}>`,
    ...lines.map((line) => `<p>${html(line)}</p>`),
    items && `<ul>${items.map((item) => `<li>${html(item)}</li>`).join('\n')}</ul>`,
    table && htmlTable(table),
    footer && `<p>${html(footer)}</p>`,
  ]
    .filter(Boolean)
    .join('\n');
}

function htmlChart({ tools }: Report): string {
  const largest = tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, CHARTED_TOOLS);
  const percent = (tokens: number): string => ((tokens / (largest[0]?.tokens ?? 1)) * 100).toFixed(2);
  const bars = largest.map(({ name, parts }) => {
    const segments = PARTS.map(
      (part) => `<span class="${part}" style="width:${percent(parts[part])}%"></span>`,
    );
    return `<span>${html(name)}</span><span class="bar">${segments.join('')}</span>`;
  });
  const keys = PARTS.map((part) => `<span><i class="key ${part}"></i>${PART_LABELS[part]}</span>`);
  return `<div class="chart">${bars.join('\n')}<span></span><span class="legend">${keys.join('')}</span></div>`;
}

/** One file that needs nothing else, and runs no script. */
export function toHtml(report: Report): string {
  const sections = outlineOf(report, WHOLE);
  const [summary, ...rest] = sections.map(htmlSection);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${html(sections[0]?.title ?? '')}</title>
<style>${STYLE}</style>
<main>
${[summary, htmlChart(report), ...rest].join('\n')}
</main>
</html>
`;
}
