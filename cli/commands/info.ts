import type { Command } from 'commander';
import { deprecationsIn } from '@/lib/connections/deprecations';
import { identityFacts } from '@/lib/connections/identity-facts';
import { openStore } from '@/lib/runtime/store';
import { withConnection } from '../connect';
import { addTargetOptions, resolveTarget, TARGET_HELP, type TargetOptions } from '../target';
import { paint, print, printJson, safe } from '../terminal/output';

export function define(command: Command): void {
  addTargetOptions(command)
    .argument('[target]', TARGET_HELP)
    .option('--json', 'print JSON')
    .action(async (word: string | undefined, options: TargetOptions & { json?: boolean }) => {
      const store = openStore();
      await withConnection(store, await resolveTarget(store, word, options), {}, async (connection) => {
        const identity = await connection.ready();
        const deprecations = deprecationsIn(connection);
        if (options.json) return printJson({ ...identity, deprecations });
        const deprecated = deprecations.map(({ feature, replacement }) => [
          'Deprecated',
          `${feature}: use ${replacement}`,
        ]);
        for (const [label = '', value] of [...identityFacts(identity), ...deprecated])
          if (value) print(`${paint('dim', label.padEnd(14))}${safe(value)}`);
        if (identity.instructions) print(`\n${safe(identity.instructions)}`);
      });
    });
}
