import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ApiOutput } from '@/lib/api';
import type { ServerView } from '@/lib/api/servers';
import type { ListKind } from '@/lib/connections/listings';
import type { LoupeError } from '@/lib/errors';
import { apiQuery, useApi } from '../api/hooks';

export const SERVERS_QUERY = apiQuery('servers.list', {}, { topics: ['servers', 'hosts'] });

export function useServers(): UseQueryResult<ServerView[], LoupeError> {
  return useQuery(SERVERS_QUERY);
}

/** Names a connection that is opening or has opened. A crashed server keeps the lists that it gave. */
export function connectionKey({
  id,
  connection,
}: ServerView): { serverId: string; traceId: string } | undefined {
  return connection && (connection.identity || connection.state === 'connecting')
    ? { serverId: id, traceId: connection.traceId }
    : undefined;
}

export function useListing(
  server: ServerView,
  kind: ListKind,
  isWanted = true,
): UseQueryResult<ApiOutput<'listings.items'>, LoupeError> {
  const key = connectionKey(server);
  return useApi('listings.items', key && isWanted ? { ...key, kind } : undefined, { topics: ['lists'] });
}

/** Counted only once the tools are in, so that counting never delays them. */
export function useToolTokens(server: ServerView): ApiOutput<'listings.tokens'> | undefined {
  const { data: listing } = useListing(server, 'tools');
  return useApi('listings.tokens', listing && connectionKey(server), { topics: ['lists'] }).data;
}
