import type { Command } from 'commander';
import { listItemsOf } from '@/lib/connections/list-items';
import { LIST_KINDS, LISTS, type ListKind } from '@/lib/connections/listings';
import { LoupeError } from '@/lib/errors';
import { excerpt } from '@/lib/format';
import { openStore } from '@/lib/runtime/store';
import { withConnection } from '../connect';
import { addTargetOptions, resolveTarget, TARGET_HELP, type TargetOptions } from '../target';
import { printJson, printTable, remark } from '../terminal/output';

function readWords(first?: string, second?: string): { kind: ListKind; word?: string } {
  const kind = LIST_KINDS.find((known) => known === first);
  if (kind) return { kind, word: second };
  if (second !== undefined)
    throw new LoupeError('usage', `Cannot list "${first}".`, `Choose one of: ${LIST_KINDS.join(', ')}.`);
  return { kind: 'tools', word: first };
}

export function define(command: Command): void {
  addTargetOptions(command)
    .argument('[kind]', `${LIST_KINDS.join(', ')} (tools, when left out)`)
    .argument('[target]', TARGET_HELP)
    .option('--json', 'print the definitions as the server sent them')
    .action(
      async (
        first: string | undefined,
        second: string | undefined,
        options: TargetOptions & { json?: boolean },
      ) => {
        const { kind, word } = readWords(first, second);
        const store = openStore();
        await withConnection(store, await resolveTarget(store, word, options), {}, async (connection) => {
          const { items, warning } = await connection.list(kind);
          const listed = listItemsOf(kind, items, connection.mirrorsHeaders());
          // `templates` is what the command is called, and `resourceTemplates` what the protocol calls it.
          if (options.json) printJson({ [kind]: items, [LISTS[kind].field]: items });
          else if (items.length === 0) remark(`The server lists no ${kind}.`);
          else
            printTable(
              [{ title: kind === 'tools' || kind === 'prompts' ? 'Name' : 'URI' }, { title: 'Description' }],
              listed.map(({ key, name, title, description }) => [
                key,
                excerpt(description ?? title ?? (name === key ? '' : name), 200),
              ]),
            );
          for (const { key, flaw } of listed) if (flaw) remark(`${key}: ${flaw}`, 'yellow');
          if (warning) remark(warning, 'yellow');
        });
      },
    );
}
