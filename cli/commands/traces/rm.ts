import type { Command } from 'commander';
import { plural } from '@/lib/format';
import { removeTraces } from '@/lib/traces/library';
import { printJson, remark } from '../../terminal/output';
import { openTraces, storedTrace } from './common';

export function define(command: Command): void {
  command
    .argument('<traces...>', 'ids, or `last`')
    .option('--json', 'print JSON')
    .action((references: string[], { json }: { json?: boolean }) => {
      const store = openTraces();
      const deleted = [...new Set(references.map((reference) => storedTrace(store, reference).id))];
      removeTraces(store, deleted);
      if (json) printJson({ deleted });
      else
        remark(
          `Deleted ${plural(deleted.length, 'trace')}. \`mcp-loupe traces prune\` gives the space back to the disk.`,
        );
    });
}
