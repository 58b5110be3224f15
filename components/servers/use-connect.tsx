import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { LoupeError } from '@/lib/errors';
import { useApiAction } from '../api/hooks';
import { ApprovalDialog } from './approval-dialog';

interface Connecting {
  connect: (server: Pick<ServerView, 'id' | 'name' | 'approval'>) => void;
  /** Must be drawn: it asks for approval where that is needed. */
  dialog: ReactNode;
  error: LoupeError | null;
}

/** `onStarted` is told as soon as the connection is under way. */
export function useConnect(onStarted?: (serverId: string) => void): Connecting {
  const queries = useQueryClient();
  const [asking, setAsking] = useState<Parameters<Connecting['connect']>[0]>();
  const { mutate, error } = useApiAction('servers.connect', (server) => {
    // The push says the same a moment later. This lets the lists be asked for at once.
    queries.setQueryData<ServerView[]>(['servers.list', {}], (known = []) => {
      const old = known.find(({ id }) => id === server.id);
      if (!old) return [...known, server];
      return old.connection?.traceId === server.connection?.traceId
        ? known
        : known.with(known.indexOf(old), server);
    });
    onStarted?.(server.id);
  });
  const approve = (approving: string): void => {
    if (asking) mutate({ id: asking.id, approving });
    setAsking(undefined);
  };
  return {
    connect: (server) => (server.approval ? setAsking(server) : mutate({ id: server.id })),
    dialog: asking?.approval && (
      <ApprovalDialog
        name={asking.name}
        request={asking.approval}
        onApprove={approve}
        onClose={() => setAsking(undefined)}
      />
    ),
    error,
  };
}
