import type { TraceRow } from '@/prisma-free-db/traces';
import { unmaskConfig } from '../credentials/masked-config';
import { type Credential, placeholderFor, placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import type { Catalog } from '../servers/catalog';
import { mapConfigText, type ServerConfig } from '../servers/config';
import { credentialsFor } from '../servers/environment';
import { Mapper, type Mapping } from './mappings';

export interface NamedServer {
  name: string;
  serverId?: string;
  config: ServerConfig;
  /** Its settings come from a file. */
  needsApproval?: boolean;
}

export interface RerunServer extends NamedServer {
  /** The live values of the trace's placeholders. */
  credentials: Credential[];
  /** What the user must approve before it is started or contacted, if anything. */
  toApprove?: ServerConfig;
}

function isFromOutside({ source }: TraceRow): boolean {
  return source === 'import' || source === 'transcript';
}

export async function catalogServer(catalog: Catalog, id: string): Promise<NamedServer> {
  const entry = await catalog.get(id);
  const config = await catalog.unlock(entry);
  return { name: entry.name, serverId: entry.id, config, needsApproval: entry.origin === 'discovered' };
}

async function recordedConfig(trace: TraceRow): Promise<ServerConfig | undefined> {
  const config = JSON.parse(trace.config ?? 'null') ?? undefined;
  if (!isFromOutside(trace)) return config;
  return (await import('../servers/config-schema')).serverConfigSchema.safeParse(config).data;
}

/** The server that the trace was recorded from: as it is saved now, or else as the trace describes it. */
export async function recordedServer(
  catalog: Catalog,
  trace: TraceRow,
  mappings: Mapping[],
): Promise<NamedServer> {
  const config = await recordedConfig(trace);
  // A transcript's server was matched on this machine, while a trace file could name any.
  const known =
    trace.serverId === null || trace.source === 'import'
      ? undefined
      : await catalogServer(catalog, trace.serverId).catch(() => undefined);
  const server = known ?? (config && { name: trace.serverName, config, needsApproval: isFromOutside(trace) });
  if (!server)
    throw new LoupeError(
      'usage',
      'This trace does not say how to reach its server.',
      "Name a server to rerun it against: a URL, a server's name, or a command after --.",
    );
  // A command's folders move with those in its calls. Other mappings could hit a port or a flag by chance.
  const folders = new Mapper(mappings.filter(({ from }) => /[\\/]/.test(from)));
  const move = (text: string): string => folders.text(text);
  const moved = server.config.transport === 'stdio' ? mapConfigText(server.config, move) : server.config;
  return { ...server, config: { ...moved, roots: moved.roots?.map(move) } };
}

function fromEnvironment(name: string): string | undefined {
  return process.env[name] || process.env[name.toUpperCase().replace(/\W/g, '_')];
}

/** Gives each placeholder in the server's settings, and each one `inCalls`, its live value. The user has `named` some. */
export function withCredentials(
  server: NamedServer,
  trace: TraceRow,
  inCalls: string[],
  named: string[] = [],
): RerunServer {
  const inConfig = placeholdersIn(JSON.stringify(server.config));
  const own = inCalls.length > 0 ? credentialsFor(server.config) : [];
  const credentials = [...new Set([...inConfig, ...inCalls])].flatMap((name) => {
    const value = own.find((known) => known.name === name)?.value ?? fromEnvironment(name);
    return value ? [{ name, value }] : [];
  });
  const hasValue = (name: string): boolean => credentials.some((known) => known.name === name);
  const missing = inConfig.find((name) => !hasValue(name));
  if (missing !== undefined)
    throw new LoupeError(
      'invalid-input',
      `The server's settings need the credential ${missing}, which the trace does not keep.`,
      `Set the variable ${missing.toUpperCase().replace(/\W/g, '_')}, or name a server that has it.`,
    );
  // A file can put any variable's name in a call, so what it would send is part of what is approved.
  const sent = isFromOutside(trace) ? inCalls.filter(hasValue) : [];
  const described =
    sent.length > 0 ? { ...server.config, sentInCalls: sent.map(placeholderFor) } : server.config;
  return {
    ...server,
    config: unmaskConfig(server.config, credentials),
    credentials,
    toApprove: server.needsApproval || sent.some((name) => !named.includes(name)) ? described : undefined,
  };
}
