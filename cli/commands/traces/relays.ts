import type { Command } from 'commander';
import { type ModelId, parseModel } from '@/lib/cost/models';
import { formatCount, plural } from '@/lib/format';
import { RelayAnalysis } from '@/lib/relays/analysis';
import {
  type CallPlace,
  type Comparison,
  DESIGN_LABELS,
  describeFidelity,
  describeSaving,
  describeTokens,
  type Relay,
} from '@/lib/relays/report';
import { paint, print, printJson, printTable, remark, safe } from '../../terminal/output';
import { readTrace, TRACE_HELP } from './common';

function printRelay(relay: Relay, traceId: string): void {
  const place = ({ server, name, seq, traceId: id }: CallPlace): string =>
    id === traceId ? `${name} (${seq})` : `${server}/${name} (${seq} of trace ${id})`;
  print(safe(`  ${place(relay.from)} → ${place(relay.to)} ${relay.argument}`));
  print(
    `    Tokens: ${describeTokens(relay)}. ${paint(relay.differs ? 'yellow' : 'dim', describeFidelity(relay))}`,
  );
  for (const [side, text] of Object.entries(relay.difference ?? {}))
    print(safe(`    ${side.padEnd(6)}  ${JSON.stringify(text)}`));
}

function printComparison({ designs, assumptions }: Comparison): void {
  const figures = ['Definitions', 'Data', 'Total'].map((title) => ({ title, align: 'right' as const }));
  print();
  printTable(
    [{ title: 'Design' }, ...figures, { title: '' }],
    designs.map((design) => [
      DESIGN_LABELS[design.id],
      ...[design.definitions, design.data, design.total].map(formatCount),
      describeSaving(design, designs),
    ]),
  );
  print(`\n${paint('bold', 'Assumptions')}`);
  for (const assumption of assumptions) print(safe(`  - ${assumption}`));
}

export function define(command: Command): void {
  command
    .argument('[trace]', TRACE_HELP, 'last')
    .option('--model <model>', 'count tokens for this model', parseModel)
    .option('--json', 'print the relays and the designs as JSON')
    .action((reference: string, { model, json }: { model?: ModelId; json?: boolean }) =>
      readTrace(reference, (store, trace) => {
        const analysis = new RelayAnalysis(store, trace);
        const report = analysis.relays(model);
        const comparison = analysis.comparison(model);
        if (json) return printJson({ ...report, ...comparison });
        if (report.isScripted) return print('A script made these calls, so no data went through a model.');
        if (report.warning) remark(report.warning, 'yellow');
        if (report.relays.length === 0) print('No data was relayed through the model.');
        else print(paint('bold', `${plural(report.relays.length, 'relay')} through the model`));
        for (const relay of report.relays) printRelay(relay, trace.id);
        if (comparison.designs.length === 0) return;
        printComparison(comparison);
        remark(`\nTo try code mode: mcp-loupe traces script ${reference} > script.ts`);
      }),
    );
}
