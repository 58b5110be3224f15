import type { TraceRow } from '@/prisma-free-db/traces';
import { describeTarget, type ServerConfig } from '../servers/config';

/** Its `config` is masked, as a trace's is. */
export interface KnownServer {
  id: string;
  name: string;
  config: ServerConfig;
}

/** The server that the trace names, or else one that is reached the same way. */
export function serverOfTrace<Server extends KnownServer>(
  { serverId, config }: TraceRow,
  servers: Server[],
): Server | undefined {
  const target = config && describeTarget(JSON.parse(config));
  return (
    servers.find(({ id }) => id === serverId) ??
    servers.find((server) => describeTarget(server.config) === target)
  );
}
