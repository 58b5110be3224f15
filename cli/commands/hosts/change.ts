import { type Command, Option } from 'commander';
import { LoupeError } from '@/lib/errors';
import {
  CHOICES,
  type Choice,
  GATE_LABELS,
  HOST_IDS,
  type HostId,
  RULE_GATES,
  shortPath,
  type ToolChoice,
} from '@/lib/hosts/model';
import type { ChangePreview } from '@/lib/hosts/preview';
import type { Proposal, WrapAction } from '@/lib/hosts/views';
import { openStore } from '@/lib/runtime/store';
import { Catalog } from '@/lib/servers/catalog';
import { collect } from '../../arguments';
import { canAsk, confirm } from '../../terminal/ask';
import { paint, print, printJson, remark, type Style, safe } from '../../terminal/output';
import { type HostOptions, subcommand, viewsFor } from './options';

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

interface ChangeOptions extends HostOptions {
  yes?: boolean;
  dryRun?: boolean;
}

function printPreview({ diffs, notes }: ChangePreview): void {
  for (const { file, lines } of diffs) {
    print(paint('bold', `--- ${file}\n+++ ${file}`));
    for (const line of lines) print(paint(LINE_STYLES[line.charAt(0)] ?? 'dim', line));
  }
  for (const note of notes) print(paint('yellow', note));
}

/** Shows a change, and makes it once the user has agreed. */
async function propose({ preview, apply }: Proposal, { yes, dryRun, json }: ChangeOptions): Promise<void> {
  const { diffs, notes, digest } = preview;
  if (!json) printPreview(preview);
  const isWanted =
    !dryRun && (diffs.length === 0 || yes || (!json && canAsk() && (await confirm('Make this change?'))));
  const backups = isWanted ? apply(digest) : [];
  const changed = Boolean(isWanted) && diffs.length > 0;
  if (json) printJson({ changed, diffs, notes, backups });
  if (!isWanted && !dryRun)
    throw new LoupeError('consent', 'Nothing was changed.', 'Add --yes to make this change.');
  if (changed) remark(['Done.', ...backups.map((path) => `The file as it was: ${path}`)].join(' '));
}

function defineWrapping(parent: Command, action: WrapAction, description: string): void {
  subcommand(parent, action, description)
    .argument('[server]', 'NAME, HOST:NAME or HOST:SCOPE:NAME')
    .option('--server <name>', 'the same, as an option')
    .option('-y, --yes', 'make the change without asking')
    .option('--dry-run', 'only show the change')
    .action((word: string | undefined, options: ChangeOptions & { server?: string }) => {
      const server = word ?? options.server;
      if (server === undefined)
        throw new LoupeError(
          'usage',
          `Say which server to ${action}.`,
          'See the names with `mcp-loupe hosts list`.',
        );
      return propose(viewsFor(options).wrapping(action, server), options);
    });
}

type RuleOptions = ChangeOptions & Partial<Record<Choice, string[]>> & { server?: string; write?: boolean };

function choicesIn(options: RuleOptions): ToolChoice[] {
  const choices = CHOICES.flatMap((choice) =>
    (options[choice] ?? []).map((text): ToolChoice => {
      if (options.server !== undefined) return { server: options.server, tool: text, choice };
      const [, server, tool] = /^([^/]+)\/(.+)$/s.exec(text) ?? [];
      if (server && tool) return { server, tool, choice };
      throw new LoupeError(
        'usage',
        `"${text}" does not say which server it is of.`,
        'Write SERVER/TOOL, or add --server.',
      );
    }),
  );
  if (choices.length > 0) return choices;
  throw new LoupeError(
    'usage',
    'No tool was chosen.',
    'Give --allow, --ask or --deny, as in: --deny orders/refund_order',
  );
}

async function rules(options: RuleOptions): Promise<void> {
  const views = viewsFor(options);
  const choices = choicesIn(options);
  const chosen = RULE_GATES.find((gate) => gate === options.host);
  if (options.write) {
    if (!chosen)
      throw new LoupeError('usage', '--write changes the files of one host.', 'Name it with --host.');
    return propose(views.rules(chosen, choices), options);
  }
  const written = (chosen ? [chosen] : RULE_GATES).map((gate) => views.rules(gate, choices).preview);
  if (options.json)
    return printJson({
      rules: written.map(({ gate, snippets, notes }) => ({ host: gate, snippets, notes })),
    });
  for (const { gate, snippets, notes } of written) {
    print(paint('bold', GATE_LABELS[gate]));
    for (const { file, text } of snippets)
      print(`${paint('dim', shortPath(views.machine, file))}\n${safe(text.trimEnd())}`);
    for (const note of notes) print(paint('yellow', note));
    print();
  }
}

async function exportServer(server: string, options: HostOptions & { to: HostId }): Promise<void> {
  const views = viewsFor(options);
  const saved = options.host ? undefined : new Catalog(openStore()).own().find(({ id }) => id === server);
  const entry = views.exported(server, options.to, saved?.config);
  if (options.json) return printJson(entry);
  remark(`For ${shortPath(views.machine, entry.file)}:`);
  print(safe(entry.text.trimEnd()));
  if (entry.variables.length > 0) remark(`Set where the host runs: ${entry.variables.join(', ')}`);
  for (const note of entry.notes) remark(note, 'yellow');
}

export function defineChanges(parent: Command): void {
  subcommand(parent, 'rules', "Write allow, ask and deny choices in each host's syntax", RULE_GATES)
    .option('--allow <server/tool>', 'run it without asking (repeatable)', collect)
    .option('--ask <server/tool>', 'ask each time (repeatable)', collect)
    .option('--deny <server/tool>', 'keep it from the model (repeatable)', collect)
    .option('--server <name>', 'the server of every tool named')
    .option('--write', "merge the rules into one host's files, after a preview")
    .option('-y, --yes', 'with --write, do not ask')
    .action(rules);
  subcommand(parent, 'export', "Print a saved or discovered server as any host's entry, without its secrets")
    .argument('<server>', 'NAME, HOST:NAME or HOST:SCOPE:NAME')
    .addOption(new Option('--to <host>', 'the host to write it for').choices(HOST_IDS).makeOptionMandatory())
    .action(exportServer);
  defineWrapping(parent, 'wrap', 'Put the recorder in front of a server, after a preview');
  defineWrapping(parent, 'unwrap', 'Take the recorder out again');
}
