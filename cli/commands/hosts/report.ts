import { type Command, Option } from 'commander';
import { accuracyOf, formatShare } from '@/lib/cost/wording';
import { formatCount, plural } from '@/lib/format';
import { HOST_LABELS, LOWER_BOUND_NOTE, SEVERITIES, type Session, type Severity } from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import type { HostTotal } from '@/lib/hosts/totals';
import { paint, print, printJson, printTable, remark, type Style, safe } from '../../terminal/output';
import { addSessionOptions, type HostOptions, shortPlace, subcommand, viewsFor } from './options';

const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'dim' };

function remarkOn({ state, reason, variables, recordedThrough, target = '' }: ServerRow): string {
  if (state !== 'active') return reason;
  const troubles = variables
    .filter(({ status }) => status === 'missing' || status === 'blanked')
    .map(({ name, status }) => `[${name} ${status}]`);
  return [...(recordedThrough ? ['[recorded]'] : []), ...troubles, target].join(' ');
}

function list(options: HostOptions & Session): void {
  const views = viewsFor(options);
  const { project, servers, findings } = views.overview(options);
  if (options.json) return printJson({ project, servers, findings });
  if (servers.length === 0) remark(`No host has a server for ${project}.`);
  else
    printTable(
      ['Host', 'Name', 'Scope', 'State', 'File', 'Server, or why not'].map((title) => ({ title })),
      servers.map((row) => [
        row.host,
        row.name,
        row.scope,
        row.isMerged ? 'merged' : row.state,
        shortPlace(views.machine, row),
        remarkOn(row),
      ]),
    );
  for (const finding of findings.filter(({ rule }) => rule === 'unreadable-file'))
    remark(`${shortPlace(views.machine, finding)}: ${finding.message}`, 'red');
  if (findings.length > 0) remark(`${plural(findings.length, 'finding')}: see \`mcp-loupe hosts check\`.`);
}

function check(options: HostOptions & Session & { failOn: Severity }): void {
  const views = viewsFor(options);
  const { servers, findings } = views.overview(options);
  const passed = findings.every(
    ({ severity }) => SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(options.failOn),
  );
  if (!passed) process.exitCode = 1;
  if (options.json) return printJson({ passed, findings });
  for (const finding of findings) {
    const { severity, message, hint, rule, host } = finding;
    print(
      `${paint('bold', shortPlace(views.machine, finding))}: ${paint(SEVERITY_STYLES[severity], severity)}: ${safe(message)}`,
    );
    print(paint('dim', `  ${hint} [${host}, ${rule}]`));
  }
  const count = (severity: Severity): string =>
    plural(findings.filter((one) => one.severity === severity).length, severity);
  print(`${count('error')} and ${count('warning')} in ${plural(servers.length, 'definition')}.`);
}

function printTotal({ host, model, tokens, contextWindow, loading, servers, unlisted }: HostTotal): void {
  const share = formatShare(tokens.total / contextWindow);
  print(
    paint(
      'bold',
      `${HOST_LABELS[host]}: at least ${formatCount(tokens.total)} tokens at the start, ${share} of the window of ${model}`,
    ),
  );
  print(paint('dim', `${loading}\n${accuracyOf({ model, isExact: false })}`));
  if (servers.length > 0)
    printTable(
      [
        { title: 'Server' },
        ...['Tools', 'Hidden', 'At start', 'On demand'].map((title) => ({ title, align: 'right' as const })),
      ],
      servers.map(({ name, toolCount, hiddenCount, atStart, onDemand }) => [
        name,
        ...[toolCount, hiddenCount, atStart, onDemand].map(formatCount),
      ]),
    );
  for (const { name } of servers.filter(({ isByName }) => isByName))
    print(paint('yellow', `The tools of ${name} are those of another server of that name.`));
  for (const { name } of unlisted)
    print(
      paint(
        'yellow',
        `Not counted, since its tools are not known yet: ${name}. Try: mcp-loupe list ${host}:${name}`,
      ),
    );
  print();
}

function cost(options: HostOptions & Session): void {
  const hosts = viewsFor(options).totals(options);
  if (options.json) return printJson({ hosts, note: LOWER_BOUND_NOTE });
  hosts.forEach(printTotal);
  print(hosts.length > 0 ? LOWER_BOUND_NOTE : 'Claude Code, Codex and Cursor have no active server here.');
}

export function defineReports(parent: Command): void {
  addSessionOptions(
    subcommand(parent, 'list', 'List every definition of a server, with its file and state'),
  ).action(list);
  addSessionOptions(
    subcommand(parent, 'check', "Find faults in the hosts' files; exit 1 if there is an error"),
  )
    .addOption(
      new Option('--fail-on <severity>', 'the mildest finding that fails')
        .choices(SEVERITIES)
        .default('error'),
    )
    .action(check);
  addSessionOptions(
    subcommand(parent, 'cost', "Total the tokens that each host's active servers cost"),
  ).action(cost);
}
