import type { Command } from 'commander';
import { LoupeError } from '@/lib/errors';
import { foremost, readHost } from '@/lib/hosts/discover';
import { explainTools, toolName } from '@/lib/hosts/explain';
import type { Grid } from '@/lib/hosts/grid';
import {
  GATE_IDS,
  GATE_LABELS,
  type GateId,
  hostOfGate,
  type Judgement,
  type Session,
} from '@/lib/hosts/model';
import type { HostViews } from '@/lib/hosts/views';
import { openStore } from '@/lib/runtime/store';
import { paint, print, printJson, printTable, remark, safe } from '../../terminal/output';
import { addModeOptions, type HostOptions, shortPlace, subcommand, viewsFor } from './options';

interface Options extends HostOptions, Session {
  server?: string;
  tool?: string;
  connect?: boolean;
}

/** Lists the server's tools once, so that the store knows them. */
async function connectAndList({ host, server, project }: Options): Promise<void> {
  if (server === undefined || project !== undefined)
    throw new LoupeError(
      'usage',
      '--connect needs --server, and works on the current folder.',
      "Run it in the project's folder.",
    );
  const [{ withConnection }, { targetNamed }] = await Promise.all([
    import('../../connect'),
    import('../../target'),
  ]);
  const store = openStore();
  const target = await targetNamed(store, host ? `${hostOfGate(host)}:${server}` : server);
  await withConnection(store, target, {}, (connection) => connection.list('tools'));
}

function judgeOne(views: HostViews, gate: GateId, server: string, tool: string, session: Session): Judgement {
  const host = readHost(hostOfGate(gate), views.machine, session);
  const definition = foremost(host.definitions.filter(({ name }) => name === server));
  const listed =
    definition &&
    views
      .listings()(definition)
      ?.tools.find((one) => toolName(one) === tool);
  return explainTools(host, gate, server, [listed ?? tool])[0] as Judgement;
}

function deciderOf(views: HostViews, { rule, file, line }: Omit<Judgement, 'modelName'>): string {
  return [rule, file && shortPlace(views.machine, { file, line: line ?? 1 })].filter(Boolean).join(' at ');
}

function printJudgement(views: HostViews, judgement: Judgement): void {
  const { verdict, reason, modelName, caveats } = judgement;
  print(`${paint('bold', verdict)}: ${safe(reason)}`);
  if (judgement.file) print(safe(`Decided by ${deciderOf(views, judgement)}`));
  if (modelName) print(safe(`The model sees ${modelName}`));
  for (const caveat of caveats) print(paint('yellow', caveat));
}

function printGrid(views: HostViews, { server, columns, rows, rulings }: Grid): void {
  print(paint('bold', server));
  if (rows.length === 0)
    return print(paint('dim', 'Its tools are not known yet. Add --connect, or name one with --tool.\n'));
  printTable(
    [{ title: 'Tool' }, ...columns.map(({ gate }) => ({ title: GATE_LABELS[gate] }))],
    rows.map(({ tool, cells }) => [
      tool,
      ...cells.map(({ ruling }) => `${rulings[ruling]?.verdict} [${ruling + 1}]`),
    ]),
  );
  rulings.forEach((ruling, index) =>
    print(paint('dim', `[${index + 1}] ${ruling.reason} ${deciderOf(views, ruling)}`.trimEnd())),
  );
  for (const caveat of new Set(rulings.flatMap(({ caveats }) => caveats))) print(paint('yellow', caveat));
  print();
}

function verdictsIn({ server, columns, rows, rulings }: Grid): object[] {
  return rows.flatMap(({ tool, cells }) =>
    cells.map(({ ruling, modelName }, index) => ({
      host: columns[index]?.gate,
      server,
      tool,
      ...rulings[ruling],
      modelName,
    })),
  );
}

async function explain(options: Options): Promise<void> {
  const { host, server, tool, json } = options;
  if (options.connect) await connectAndList(options);
  const views = viewsFor(options);
  if (host && server !== undefined && tool !== undefined) {
    const judgement = judgeOne(views, host, server, tool, options);
    return json ? printJson({ host, server, tool, ...judgement }) : printJudgement(views, judgement);
  }
  const defined = new Set(
    views.hosts(options).flatMap(({ definitions }) => definitions.map(({ name }) => name)),
  );
  if (server !== undefined && !defined.has(server))
    throw new LoupeError(
      'not-found',
      `No host's file defines a server "${server}".`,
      'See the names with `mcp-loupe hosts list`.',
    );
  const grids = (server === undefined ? [...defined] : [server]).map((name) =>
    views.grid(name, options, { gate: host, only: tool }),
  );
  if (json) return printJson({ verdicts: grids.flatMap(verdictsIn) });
  for (const grid of grids) printGrid(views, grid);
  if (grids.length === 0) remark('No host has a server here.');
}

export function defineExplain(parent: Command): void {
  addModeOptions(
    subcommand(parent, 'explain', "Show each tool's verdict, and the rule that decides it", GATE_IDS),
  )
    .option('--server <name>', 'only this server')
    .option('--tool <name>', 'only this tool')
    .option('--connect', 'start the server to list its tools; otherwise the last listing is used')
    .action(explain);
}
