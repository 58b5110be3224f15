import { basename } from 'node:path';
import { LoupeError } from '../errors';
import type { CatalogEntry } from '../servers/catalog';
import type { Definition } from './adapter';
import { answersTo, discover, foremost, onlyDefinition } from './discover';
import { type Machine, thisMachine } from './machine';
import { HOST_LABELS } from './model';
import { serverConfigOf } from './server-config';

// Discovered servers as entries of the catalog. They are read from the hosts' files each time, and never stored.

function entryOf(definition: Definition, machine: Machine): CatalogEntry {
  const { id, name, host, scope, state } = definition;
  const source = [HOST_LABELS[host], scope, state !== 'active' && state].filter(Boolean).join(' · ');
  return { id, name, origin: 'discovered', source, config: serverConfigOf(definition, machine) };
}

function definitionsOn(machine: Machine): Definition[] {
  // VS Code's reading of Claude Code's file would only repeat each of its servers.
  const isRepeat = ({ host, file }: Definition): boolean =>
    host === 'vscode' && basename(file.path) === '.mcp.json';
  return discover(machine).flatMap(({ definitions }) => definitions.filter((one) => !isRepeat(one)));
}

export function discoveredServers(machine: Machine = thisMachine()): CatalogEntry[] {
  return definitionsOn(machine)
    .filter(({ launch, state }) => launch && state !== 'shadowed')
    .map((definition) => entryOf(definition, machine));
}

/** The server that `NAME`, `HOST:NAME` or an id means. Hosts that reach it in the very same way count as one. */
export function discoveredServer(wanted: string, machine: Machine = thisMachine()): CatalogEntry | undefined {
  const named = definitionsOn(machine).filter((one) => answersTo(one, wanted));
  const [first] = named;
  if (!first) return undefined;
  const candidates = [...new Set(named.map(({ host }) => host))].flatMap(
    (host) => foremost(named.filter((one) => one.host === host && one.launch)) ?? [],
  );
  if (candidates.length === 0)
    throw new LoupeError('invalid-input', first.reason, `Correct its entry in ${first.file.path}.`);
  const ways = new Set(candidates.map((one) => JSON.stringify(serverConfigOf(one, machine))));
  return entryOf(onlyDefinition(ways.size > 1 ? candidates : candidates.slice(0, 1), wanted), machine);
}
