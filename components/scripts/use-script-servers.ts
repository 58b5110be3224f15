import type { UseQueryResult } from '@tanstack/react-query';
import type { ApiInput, ApiOutput } from '@/lib/api';
import type { ServerView } from '@/lib/api/servers';
import type { LoupeError } from '@/lib/errors';
import { useApi } from '../api/hooks';

export interface ChosenServer {
  id: string;
  /** Absent once it has been renamed or removed. */
  view?: ServerView;
}

export interface ScriptServers {
  chosen: ChosenServer[];
  /** Set once all of them are connected. Until then, types cannot be checked. */
  connections?: ApiInput<'scripts.types'>['connections'];
  /** Of those that are connected. */
  types: UseQueryResult<ApiOutput<'scripts.types'>, LoupeError>;
}

export function useScriptServers(serverIds: string[], known: ServerView[]): ScriptServers {
  const chosen = serverIds.map((id) => ({ id, view: known.find((server) => server.id === id) }));
  const connections = chosen.flatMap(({ id, view }) =>
    view?.connection?.state === 'connected' ? { serverId: id, traceId: view.connection.traceId } : [],
  );
  const types = useApi('scripts.types', { connections }, { topics: ['lists'], keepPrevious: true });
  return { chosen, connections: connections.length === chosen.length ? connections : undefined, types };
}
