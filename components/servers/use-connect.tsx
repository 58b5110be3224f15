import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { LoupeError } from '@/lib/errors';
import { useApiAction } from '../api/hooks';
import { ApprovalDialog } from './approval-dialog';

type Connectable = Pick<ServerView, 'id' | 'name' | 'approval'>;

export interface Connecting {
  /** Servers that need approval are asked about one after another. */
  connect: (server: Connectable) => void;
  /** Must be drawn: it asks for approval where that is needed. */
  dialog: ReactNode;
  error: LoupeError | null;
}

/** `onStarted` is told as soon as the connection is under way. */
export function useConnect(onStarted?: (serverId: string) => void): Connecting {
  const queries = useQueryClient();
  const [[asking, ...waiting], setQueue] = useState<Connectable[]>([]);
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
    setQueue(waiting);
  };
  return {
    connect: (server) =>
      server.approval ? setQueue((queue) => [...queue, server]) : mutate({ id: server.id }),
    dialog: asking?.approval && (
      <ApprovalDialog
        key={asking.id}
        name={asking.name}
        request={asking.approval}
        onApprove={approve}
        onClose={() => setQueue(waiting)}
      />
    ),
    error,
  };
}
