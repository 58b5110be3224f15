import { formatCount, plural } from '../../format';
import type { ListingChanges } from '../compare';
import { type Finding, groupFindings } from '../findings/finding';
import { formatDollars } from '../money';
import type { ToolCost } from '../pricing';
import { breakdownOf, cutChars, describeGrowth, formatChange, formatShare, settingOf } from '../wording';
import type { Report } from './report';

// A report as plain text in a few kinds of block, which the terminal, Markdown and HTML each draw.

export interface Table {
  columns: Array<{ title: string; isNumber?: boolean }>;
  rows: string[][];
}

export interface Section {
  title: string;
  level: 1 | 2 | 3;
  lines?: string[];
  items?: string[];
  table?: Table;
  /** Said after the rest. */
  footer?: string;
}

/** How much of a long report is shown. */
export interface Brevity {
  tools: number;
  findingsPerRule: number;
}

export const WHOLE: Brevity = { tools: Infinity, findingsPerRule: Infinity };

function summary(report: Report): Section {
  const { tokens, servers, conversation, contextWindow, budget } = report;
  const window = `${formatShare(tokens.total / contextWindow)} of a context window of ${formatCount(contextWindow)}`;
  const lines = [
    `${settingOf(report)}.`,
    `${plural(tokens.total, 'token')} before the first prompt, ${window}.`,
    `That is ${breakdownOf(report)}.`,
  ];
  if (tokens.onDemand > 0)
    lines.push(`Up to ${formatCount(tokens.onDemand)} more on demand, as deferred tools are loaded.`);
  for (const { name, instructions: own } of servers) {
    const counted = tokens.instructions > 0 ? '' : ', not in the total';
    if (own.chars > 0)
      lines.push(
        `Instructions of ${name}: ${plural(own.chars, 'character')}, ${plural(own.tokens, 'token')}${counted}.`,
      );
  }
  lines.push(
    `A conversation of ${plural(conversation.requests, 'request')} pays ${formatDollars(conversation.uncached)} for this, or ${formatDollars(conversation.cached)} with prompt caching.`,
    report.accuracy,
    ...report.warnings,
  );
  if (budget !== undefined && tokens.total <= budget)
    lines.push(`Within the budget of ${formatCount(budget)}.`);
  return { title: `Context cost of ${servers.map(({ name }) => name).join(', ')}`, level: 1, lines };
}

function noteOn(tool: ToolCost): string {
  const cut = cutChars(tool);
  return [tool.state === 'upfront' ? '' : tool.state, cut > 0 ? `${formatCount(cut)} characters cut` : '']
    .filter(Boolean)
    .join(', ');
}

function toolTable({ tools, servers }: Report, shown: number): Section {
  const ranked = tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, shown);
  const hasNotes = ranked.some(noteOn);
  const figures = ['Tokens', 'Name', 'Description', 'Parameters', 'Structure', 'Description chars'];
  const rows = ranked.map((tool) => [
    servers.length > 1 ? `${tool.server} / ${tool.name}` : tool.name,
    ...[tool.tokens, ...Object.values(tool.parts), tool.descriptionChars].map(formatCount),
    ...(hasNotes ? [noteOn(tool)] : []),
  ]);
  const columns = [
    { title: 'Tool' },
    ...figures.map((title) => ({ title, isNumber: true })),
    ...(hasNotes ? [{ title: 'Note' }] : []),
  ];
  const footer =
    tools.length > shown
      ? `And ${plural(tools.length - shown, 'smaller tool')}; --all shows every one.`
      : undefined;
  return tools.length > 0
    ? { title: 'Tools', level: 2, table: { columns, rows }, footer }
    : { title: 'Tools', level: 2, lines: ['None are listed.'] };
}

function findingSections({ findings, servers }: Report, shown: number): Section[] {
  const describe = ({ server, tool, message, tokensSaved }: Finding): string => {
    const place = [servers.length > 1 || !tool ? server : '', tool].filter(Boolean).join(' / ');
    return `${place}: ${message}${tokensSaved ? ` Saves ${formatCount(tokensSaved)}.` : ''}`;
  };
  const groups = groupFindings(findings, shown).map((group): Section => {
    const saving = group.tokensSaved > 0 ? `, saves ${plural(group.tokensSaved, 'token')}` : '';
    const hidden = group.count - group.findings.length;
    return {
      title: `${group.title} (${group.severity}, ${group.rule}${saving})`,
      level: 3,
      items: [...group.findings.map(describe), ...(hidden > 0 ? [`And ${formatCount(hidden)} more.`] : [])],
      footer: `Fix: ${group.fix}${group.isSafe ? ' --fix does this.' : ''}`,
    };
  });
  return [{ title: 'Findings', level: 2, lines: groups.length === 0 ? ['None.'] : undefined }, ...groups];
}

function changeSection({ tokens, tools }: ListingChanges, shown: number): Section {
  const items = tools
    .slice(0, shown)
    .map(({ name, kind, tokensBefore, tokensAfter, isBreaking, changes }) => {
      const details = changes.map(({ message }) => ` ${message}`).join('');
      return `${name}: ${kind}${isBreaking ? ', breaking' : ''} (${formatChange(tokensAfter - tokensBefore)}).${details}`;
    });
  return {
    title: 'Since the baseline',
    level: 2,
    lines: [describeGrowth(tokens)],
    items: items.length > 0 ? items : ['No tool changed.'],
    footer: tools.length > shown ? `And ${formatCount(tools.length - shown)} more.` : undefined,
  };
}

export function outlineOf(report: Report, brevity: Brevity): Section[] {
  const sections = [summary(report)];
  if (report.baseline) sections.push(changeSection(report.baseline, brevity.tools));
  sections.push(toolTable(report, brevity.tools), ...findingSections(report, brevity.findingsPerRule));
  if (report.failures.length > 0) sections.push({ title: 'Failed', level: 2, items: report.failures });
  return sections;
}
