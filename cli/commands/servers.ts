import type { Command } from 'commander';
import { signOut } from '@/lib/connections/oauth/saved-grant';
import { maskConfig } from '@/lib/credentials/masked-config';
import { LoupeError } from '@/lib/errors';
import { openStore } from '@/lib/runtime/store';
import { Catalog } from '@/lib/servers/catalog';
import { describeTarget } from '@/lib/servers/config';
import { resolveConfig } from '@/lib/servers/environment';
import { parsePasted } from '@/lib/servers/pasted';
import { configForCommand } from '@/lib/servers/targets';
import { commandAfterDashes } from '../arguments';
import { addTargetOptions, applyTargetOptions, type TargetOptions, targetNamed } from '../target';
import { printJson, printTable, remark } from '../terminal/output';

async function list({ json }: { json?: boolean }): Promise<void> {
  const servers = (await new Catalog(openStore()).list()).map((entry) => ({
    ...entry,
    config: maskConfig(entry.config).config,
  }));
  if (json) return printJson({ servers });
  printTable(
    [{ title: 'Name' }, { title: 'From' }, { title: 'Server' }],
    servers.map(({ name, origin, source, config }) => [name, source ?? origin, describeTarget(config)]),
  );
}

async function add(name: string, pasted: string | undefined, options: TargetOptions): Promise<void> {
  const configs = commandAfterDashes
    ? [{ ...configForCommand(commandAfterDashes), cwd: process.cwd() }]
    : parsePasted(pasted ?? '').map(({ config }) => config);
  if (!configs[0] || configs.length > 1)
    throw new LoupeError(
      'usage',
      `The snippet holds ${configs.length} servers.`,
      'Add them one at a time, or paste it into the dashboard.',
    );
  await new Catalog(openStore()).save(name, applyTargetOptions(configs[0], options));
  remark(`Saved ${name}. Try: mcp-loupe list ${name}`);
}

async function remove(name: string): Promise<void> {
  const catalog = new Catalog(openStore());
  const entry = await catalog.find(name);
  if (entry.origin !== 'saved')
    throw new LoupeError('usage', `${name} is not a saved server, so it cannot be removed.`);
  await catalog.remove(entry.id);
  remark(`Removed ${name}. Its traces are kept.`);
}

async function forgetSignIn(word: string): Promise<void> {
  const config = resolveConfig((await targetNamed(openStore(), word)).config);
  if (config.transport === 'stdio')
    throw new LoupeError('usage', `${word} is a command, which has no sign-in.`);
  await signOut(config.url);
  remark(`Signed out of ${word}.`);
}

export function define(command: Command): void {
  command
    .command('list', { isDefault: true })
    .description('List the servers that Loupe knows by name')
    .option('--json', 'print JSON')
    .action(list);
  addTargetOptions(command.command('add').description('Save a server'))
    .argument('<name>')
    .argument(
      '[server]',
      "a URL, a command line, a host's JSON or TOML, or an `mcp add` line; or put a command after --",
    )
    .action(add);
  command.command('rm').description('Remove a saved server').argument('<name>').action(remove);
  command
    .command('sign-out')
    .description("Forget a server's OAuth tokens")
    .argument('<target>', "a URL or a server's name")
    .action(forgetSignIn);
}
