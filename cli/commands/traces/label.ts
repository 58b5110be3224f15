import type { Command } from 'commander';
import { LoupeError } from '@/lib/errors';
import { relabelTrace } from '@/lib/traces/library';
import { remark } from '../../terminal/output';
import { openTraces, storedTrace } from './common';

export function define(command: Command): void {
  command
    .argument('<trace>', 'an id, or `last`')
    .argument('[name]', 'its new name')
    .option('--star', 'star it, so that prune keeps it')
    .option('--no-star', 'take its star away')
    .action((reference: string, name: string | undefined, { star }: { star?: boolean }) => {
      if (name === undefined && star === undefined)
        throw new LoupeError('usage', 'There is nothing to change.', 'Give a name, --star or --no-star.');
      const store = openTraces();
      const trace = relabelTrace(store, storedTrace(store, reference).id, { name, starred: star });
      remark(`${trace.id} is named ${trace.name}${trace.starred ? ', and starred' : ''}.`);
    });
}
