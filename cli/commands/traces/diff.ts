import type { Command } from 'commander';
import { compareRuns } from '@/lib/replay/compare';
import { pairRuns } from '@/lib/replay/pairing';
import { Recording } from '@/lib/replay/recording';
import { withTrace } from '@/lib/traces/resolve';
import {
  addComparisonOptions,
  type ComparisonOptions,
  compareOptionsOf,
  reportComparison,
} from '../../replay/comparison-options';
import { openTraces, TRACE_HELP } from './common';

export function define(command: Command): void {
  command.argument('<before>', TRACE_HELP).argument('<after>', 'the trace to compare it with');
  addComparisonOptions(command).action(async (first: string, second: string, options: ComparisonOptions) => {
    const store = openTraces();
    await withTrace(store, first, (firstStore, firstTrace) =>
      withTrace(store, second, (secondStore, secondTrace) => {
        const [before, after] = [
          new Recording(firstStore, firstTrace),
          new Recording(secondStore, secondTrace),
        ];
        const comparing = compareOptionsOf(store, firstTrace.serverName, options);
        const { pairs, mappings } = pairRuns(before, after, comparing.mappings);
        reportComparison(compareRuns(before, after, pairs, { ...comparing, mappings }), options);
      }),
    );
  });
}
