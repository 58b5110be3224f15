import type { Store } from '@/prisma-free-db/database';
import { moveSavedCalls } from '@/prisma-free-db/saved-calls';
import { deleteServer, insertServer, listServers, updateServer } from '@/prisma-free-db/servers';
import { maskConfig, unmaskConfig } from '../credentials/masked-config';
import { type Credential, placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { cliEntry } from '../runtime/paths';
import type { ServerConfig } from './config';

export interface CatalogEntry {
  /** A saved server's id is its name. */
  id: string;
  name: string;
  /** `launch` was given on the command line. Only `discovered` needs approval. */
  origin: 'saved' | 'launch' | 'demo' | 'discovered';
  /** Where a discovered one comes from, for people. */
  source?: string;
  /** A saved one's has placeholders for its credentials. Mask any other before showing it. */
  config: ServerConfig;
}

const DEMO: CatalogEntry = {
  id: 'demo',
  name: 'demo',
  origin: 'demo',
  config: { transport: 'stdio', command: process.execPath, args: [cliEntry, 'demo'], expand: false },
};

/** Loaded on demand, since a saved server needs none of the hosts' parsers. */
const discovery = (): Promise<typeof import('../hosts/catalog')> => import('../hosts/catalog');

// Most commands need no secret, and this is slow to load.
const vault = (): Promise<typeof import('../credentials/vault')> => import('../credentials/vault');

function vaultKey(name: string): string {
  return `server ${name}`;
}

function hasCredentials(config: ServerConfig): boolean {
  return placeholdersIn(JSON.stringify(config)).length > 0;
}

/** Every server that Loupe knows by name. */
export class Catalog {
  readonly #launched: CatalogEntry[] = [];

  constructor(private readonly store: Store) {}

  async list(): Promise<CatalogEntry[]> {
    return [...this.own(), ...(await discovery()).discoveredServers()];
  }

  async get(id: string): Promise<CatalogEntry> {
    const entry = await this.#lookUp(id);
    if (!entry)
      throw new LoupeError(
        'not-found',
        `There is no server "${id}".`,
        'It may have been removed or renamed. Choose one on the Servers screen.',
      );
    return entry;
  }

  /** A TARGET's name: saved first, then discovered. */
  async find(name: string): Promise<CatalogEntry> {
    const entry = await this.#lookUp(name);
    if (entry) return entry;
    const names = [...new Set((await this.list()).map((known) => known.name))].slice(0, 20).join(', ');
    throw new LoupeError(
      'not-found',
      `There is no server named "${name}".`,
      `Give a URL, a command after --, or one of: ${names}. \`mcp-loupe --help\` lists the commands.`,
    );
  }

  /** The config to connect with, credentials included. */
  async unlock({ origin, name, config }: CatalogEntry): Promise<ServerConfig> {
    if (origin !== 'saved' || !hasCredentials(config)) return config;
    return unmaskConfig(config, (await (await vault()).readSecret<Credential[]>(vaultKey(name))) ?? []);
  }

  /** Adds a server, or replaces the saved one named `replacing`. A placeholder left in `config` keeps its value. */
  async save(name: string, config: ServerConfig, replacing?: string): Promise<CatalogEntry> {
    const old = replacing === undefined ? undefined : await this.get(replacing);
    if (name !== replacing && this.own().some(({ id, origin }) => id === name && origin !== 'demo'))
      throw new LoupeError('conflict', `There is already a server named "${name}".`, 'Choose another name.');
    const kept = old && (await (await vault()).readSecret<Credential[]>(vaultKey(old.name)));
    const masked = maskConfig(unmaskConfig(config, kept ?? (old ? maskConfig(old.config).credentials : [])));
    if (masked.credentials.length > 0) await (await vault()).writeSecret(vaultKey(name), masked.credentials);
    const row = { name, config: JSON.stringify(masked.config) };
    if (old?.origin === 'saved') updateServer(this.store, old.name, row);
    else insertServer(this.store, row);
    if (old) moveSavedCalls(this.store, old.id, name);
    if (old?.origin === 'launch') this.#launched.splice(this.#launched.indexOf(old), 1);
    if (old && kept && (old.name !== name || masked.credentials.length === 0))
      await (await vault()).deleteSecret(vaultKey(old.name));
    return this.get(name);
  }

  async remove(id: string): Promise<void> {
    const entry = await this.get(id);
    if (entry.origin === 'launch') this.#launched.splice(this.#launched.indexOf(entry), 1);
    if (entry.origin !== 'saved') return;
    deleteServer(this.store, entry.name);
    if (hasCredentials(entry.config)) await (await vault()).deleteSecret(vaultKey(entry.name));
  }

  /** A server for this run only. */
  addForThisRun(wantedName: string, config: ServerConfig): CatalogEntry {
    const name = this.freeName(wantedName);
    const entry: CatalogEntry = { id: name, name, origin: 'launch', config };
    this.#launched.push(entry);
    return entry;
  }

  freeName(wanted: string): string {
    const taken = new Set(this.own().map(({ id }) => id));
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
    return name;
  }

  async #lookUp(name: string): Promise<CatalogEntry | undefined> {
    return this.own().find(({ id }) => id === name) ?? (await discovery()).discoveredServer(name);
  }

  /** All but the discovered ones. */
  own(): CatalogEntry[] {
    const saved = listServers(this.store).map(
      ({ name, config }): CatalogEntry => ({ id: name, name, origin: 'saved', config: JSON.parse(config) }),
    );
    return [...this.#launched, ...saved, ...(saved.some(({ id }) => id === DEMO.id) ? [] : [DEMO])];
  }
}
