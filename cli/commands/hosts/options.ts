import { existsSync, realpathSync, statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { LoupeError } from '@/lib/errors';
import { type Machine, thisMachine } from '@/lib/hosts/machine';
import {
  CLAUDE_MODES,
  CURSOR_RUN_MODES,
  type GateId,
  HOST_IDS,
  hostOfGate,
  type Place,
  shortPath,
} from '@/lib/hosts/model';
import { HostViews } from '@/lib/hosts/views';
import { openStore, storePath } from '@/lib/runtime/store';

export interface HostOptions {
  host?: GateId;
  project?: string;
  json?: boolean;
}

export function subcommand(
  parent: Command,
  name: string,
  description: string,
  hosts: readonly GateId[] = HOST_IDS,
): Command {
  return parent
    .command(name, { isDefault: name === 'list' })
    .description(description)
    .addOption(new Option('--host <host>', 'only this host').choices(hosts))
    .option('--project <folder>', 'the project (the current folder)')
    .option('--json', 'print JSON');
}

/** How the host is run. The options' names are those of a `Session`. */
export function addSessionOptions(command: Command): Command {
  return command
    .option('--headless', 'as in claude -p or codex exec, where nobody can answer a prompt')
    .option('--profile <name>', "Codex's profile");
}

export function addModeOptions(command: Command): Command {
  return addSessionOptions(command)
    .addOption(
      new Option('--mode <mode>', "Claude Code's permission mode (the one in its settings)").choices(
        CLAUDE_MODES,
      ),
    )
    .addOption(new Option('--run-mode <mode>', "Cursor's run mode (allowlist)").choices(CURSOR_RUN_MODES));
}

export function machineFor({ project }: HostOptions): Machine {
  if (project !== undefined && !statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new LoupeError('usage', `${project} is not a folder.`, "Give the project's folder to --project.");
  return thisMachine(project && realpathSync(project));
}

/** A check in CI has no store, and should not make one. */
export function viewsFor(options: HostOptions): HostViews {
  const store = existsSync(storePath()) ? openStore() : undefined;
  return new HostViews(machineFor(options), store, options.host ? [hostOfGate(options.host)] : undefined);
}

export function shortPlace(machine: Machine, { file, line }: Place): string {
  return `${shortPath(machine, file)}:${line}`;
}
