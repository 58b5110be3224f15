import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ServerDraft } from '@/lib/servers/pasted-snippets';
import { useConnect } from './use-connect';

const ServerDialog = lazy(() => import('./server-dialog'));

interface ServerEditing {
  add: (draft: ServerDraft) => void;
  edit: (server: ServerView) => void;
  /** Must be drawn. */
  dialog: ReactNode;
}

/** Adds or edits a server in a dialog, then connects it. `onStarted` gets its id, which a new name changes. */
export function useServerDialog(onStarted?: (serverId: string) => void): ServerEditing {
  const [open, setOpen] = useState<{ draft: ServerDraft; replacing?: string }>();
  const { connect } = useConnect(onStarted);
  const onSaved = (id: string): void => {
    setOpen(undefined);
    connect({ id, name: id });
  };
  return {
    add: (draft) => setOpen({ draft }),
    edit: (server) => setOpen({ draft: server, replacing: server.id }),
    dialog: (
      <Suspense>
        {open && <ServerDialog {...open} onSaved={onSaved} onClose={() => setOpen(undefined)} />}
      </Suspense>
    ),
  };
}
