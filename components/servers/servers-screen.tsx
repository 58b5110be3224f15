'use client';

import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { useApiAction } from '../api/hooks';
import { workbenchPath } from '../shell/screens';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Card } from '../ui/layout';
import { Loading, ProblemView } from '../ui/states';
import { AddBox } from './add-box';
import { ServerRow } from './server-row';
import { useConnect } from './use-connect';
import { useServerDialog } from './use-server-dialog';
import { useServers } from './use-servers';

function RemoveDialog({ server, onClose }: { server: ServerView; onClose: () => void }): ReactNode {
  const remove = useApiAction('servers.remove', onClose);
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" onClick={() => remove.mutate({ id: server.id })}>
        Remove
      </Button>
    </>
  );
  return (
    <Dialog title={`Remove ${server.name}?`} width="w-md" onClose={onClose} footer={footer}>
      <p className="text-sm text-muted">Its settings and saved secrets are deleted. Its traces are kept.</p>
      {remove.error && <ProblemView problem={remove.error} />}
    </Dialog>
  );
}

function DemoOffer({ onConnect }: { onConnect: () => void }): ReactNode {
  return (
    <Card className="flex items-center gap-6 p-5">
      <div className="flex-1">
        <h2 className="font-semibold">No server at hand?</h2>
        <p className="text-sm text-muted">
          The demo is a small shop with orders, documents, a slow job and a question for you. It runs on this
          machine, and has a few flaws for the audit to find.
        </p>
      </div>
      <Button variant="primary" icon={Play} onClick={onConnect}>
        Connect the demo server
      </Button>
    </Card>
  );
}

export function ServersScreen(): ReactNode {
  const router = useRouter();
  useEffect(() => router.prefetch('/workbench'), [router]);
  const openWorkbench = (id: string): void => router.push(workbenchPath(id));
  const { data: servers, error } = useServers();
  const connecting = useConnect(openWorkbench);
  const editing = useServerDialog();
  const [removing, setRemoving] = useState<ServerView>();

  const idleDemo = servers?.find(({ origin, connection }) => origin === 'demo' && !connection);
  const isFirstVisit = !servers?.some(({ origin }) => origin === 'saved' || origin === 'launch');
  const own =
    servers?.filter((server) => server.origin !== 'discovered' && !(isFirstVisit && server === idleDemo)) ??
    [];
  const discovered = servers?.filter(({ origin }) => origin === 'discovered') ?? [];
  const group = (title: string, members: ServerView[]): ReactNode =>
    members.length > 0 && (
      <section className="flex flex-col gap-2">
        <h2 className="caption">{title}</h2>
        <Card>
          <ul className="divide-y">
            {members.map((server) => (
              <ServerRow
                key={server.id}
                server={server}
                onConnect={() => connecting.connect(server)}
                onEdit={() => editing.edit(server)}
                onRemove={() => setRemoving(server)}
              />
            ))}
          </ul>
        </Card>
      </section>
    );
  const problem = error ?? connecting.error;

  return (
    <div className="overflow-auto">
      <div className="mx-auto flex max-w-5xl flex-col gap-6 px-6 py-8">
        <div className="flex flex-col gap-3">
          <div>
            <h1 className="text-lg font-semibold tracking-tight">Servers</h1>
            <p className="text-sm text-muted">
              Connect to an MCP server to call its tools, see what they cost, and keep every message.
            </p>
          </div>
          <AddBox onStarted={openWorkbench} />
        </div>
        {problem && <ProblemView problem={problem} />}
        {!servers && !error && <Loading />}
        {isFirstVisit && idleDemo && <DemoOffer onConnect={() => connecting.connect(idleDemo)} />}
        {group('Your servers', own)}
        {group("Found in your agents' configs", discovered)}
      </div>
      {connecting.dialog}
      {editing.dialog}
      {removing && <RemoveDialog server={removing} onClose={() => setRemoving(undefined)} />}
    </div>
  );
}
