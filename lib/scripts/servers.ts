import type { Connection } from '../connections/connection';
import { maskConfig } from '../credentials/masked-config';
import { credentialsFor } from '../servers/environment';
import type { EventSink, NewEvent } from '../traces/events';
import type { LiveTrace } from '../traces/live-trace';
import type { ToolListing } from './bindings/catalog';

/** The name of the server that is given as a command after `--`. */
export const COMMAND_BINDING = 'server';

/** A connection, under the name that scripts and `--allow` know it by. */
export interface ScriptServer {
  name: string;
  serverId?: string;
  connection: Connection;
}

export function listTools(servers: ScriptServer[]): Promise<ToolListing[]> {
  return Promise.all(
    servers.map(async ({ name, connection }) => ({ name, tools: (await connection.list('tools')).items })),
  );
}

/** Records into a trace that repeats what these servers say, with their credentials masked as in their own traces. */
export function sinkMaskingFor(trace: LiveTrace, servers: ScriptServer[]): EventSink {
  const others = servers.map(({ connection }) => connection).filter((other) => other.trace !== trace);
  for (const { config } of others) trace.conceal(maskConfig(config, credentialsFor(config)).credentials);
  const learnt = new Map<Connection, number>();
  return {
    record(event: NewEvent): number {
      // A sign-in may have brought new tokens since the last event.
      for (const other of others) {
        const fresh = other.trace.concealed.slice(learnt.get(other));
        if (fresh.length > 0) trace.conceal(fresh);
        learnt.set(other, other.trace.concealed.length);
      }
      return trace.record(event);
    },
  };
}
