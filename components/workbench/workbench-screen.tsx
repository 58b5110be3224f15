'use client';

import { KeyRound, Pencil, Plug, RotateCw, Wrench } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import type { ConnectionView, ServerView } from '@/lib/api/servers';
import { describeTarget } from '@/lib/servers/config';
import { Failure, isLive, SignInLink } from '../servers/connection-state';
import { useConnect } from '../servers/use-connect';
import { useServerDialog } from '../servers/use-server-dialog';
import { useListing, useServers } from '../servers/use-servers';
import { Button, ButtonLink } from '../ui/button';
import { Pane } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Loading, Notice, ProblemView } from '../ui/states';
import { setUrlParams } from '../ui/use-url-state';
import { ItemList } from './item-list';
import { Overview } from './overview';
import { useSelection } from './selection';
import { WorkbenchHeader } from './workbench-header';

// Forms and results load once the list is drawn, and before anything in it is chosen.
const loadItemPanel = (): Promise<typeof import('./item-panel')> => import('./item-panel');
const ItemPanel = lazy(loadItemPanel);
const TracePanel = lazy(async () => ({ default: (await import('../traces/trace-panel')).TracePanel }));

function Session({ server, connection }: { server: ServerView; connection: ConnectionView }): ReactNode {
  const selection = useSelection();
  const { identity, signInUrl, state, traceId } = connection;
  const hasTools = useListing(server, 'tools').isSuccess;
  useEffect(() => void (hasTools && loadItemPanel()), [hasTools]);

  const middle = (): ReactNode => {
    if (signInUrl && !identity)
      return (
        <Empty icon={KeyRound} title="The server asks you to sign in" action={<SignInLink url={signInUrl} />}>
          It opens in a new tab. Loupe goes on by itself once you are done.
        </Empty>
      );
    if (selection.kind !== 'overview') return <ItemPanel server={server} selection={selection} />;
    return identity ? <Overview server={server} identity={identity} /> : <Loading>Connecting…</Loading>;
  };
  const trace = (
    <Suspense fallback={<Pane />}>
      <TracePanel traceId={traceId} />
    </Suspense>
  );
  if (state === 'failed' && !identity) return <div className="min-h-0 flex-1">{trace}</div>;
  return (
    <Split name="workbench" direction="vertical" sizes={[72, 28]}>
      <Split name="workbench-top" sizes={[26, 74]}>
        <ItemList server={server} selection={selection} />
        <Pane>
          <Suspense fallback={<Loading />}>{middle()}</Suspense>
        </Pane>
      </Split>
      {trace}
    </Split>
  );
}

function Workbench({ server, servers }: { server: ServerView; servers: ServerView[] }): ReactNode {
  const { connect, dialog, error } = useConnect();
  const editing = useServerDialog((id) => setUrlParams({ server: id }));
  const { connection, origin } = server;
  const edit = origin === 'saved' || origin === 'launch' ? () => editing.edit(server) : undefined;
  useEffect(() => sessionStorage.setItem('workbench', server.id), [server.id]);
  return (
    <>
      <WorkbenchHeader server={server} servers={servers} onEdit={edit} />
      {error && <ProblemView problem={error} className="m-3" />}
      {connection?.state === 'reconnecting' && (
        <Notice tone="warn" className="rounded-none">
          {connection.problem?.message} Loupe is reconnecting, and repeats no call.
        </Notice>
      )}
      {connection?.state === 'failed' && (
        <div className="border-b bg-surface p-3">
          <Failure connection={connection}>
            <Button variant="primary" icon={RotateCw} onClick={() => connect(server)}>
              Connect again
            </Button>
            {edit && (
              <Button icon={Pencil} onClick={edit}>
                Fix the settings
              </Button>
            )}
          </Failure>
        </div>
      )}
      {connection ? (
        <Session server={server} connection={connection} />
      ) : (
        <Empty
          icon={Plug}
          title={`${server.name} is not connected`}
          action={
            <Button variant="primary" onClick={() => connect(server)}>
              Connect
            </Button>
          }
        >
          {origin !== 'demo' && (
            <code className="text-xs wrap-anywhere">{describeTarget(server.config)}</code>
          )}
        </Empty>
      )}
      {dialog}
      {editing.dialog}
    </>
  );
}

export function WorkbenchScreen(): ReactNode {
  const wanted = useSearchParams().get('server');
  const { data: servers, error } = useServers();
  const named = (id: string | null): ServerView | undefined => servers?.find((known) => known.id === id);
  const server =
    wanted === null
      ? (named(sessionStorage.getItem('workbench')) ?? servers?.find(isLive) ?? servers?.[0])
      : named(wanted);
  const serverId = server?.id;
  useEffect(() => {
    if (wanted === null && serverId !== undefined) setUrlParams({ server: serverId });
  }, [wanted, serverId]);

  if (!servers) return error ? <ProblemView problem={error} className="m-6" /> : <Loading />;
  if (server) return <Workbench key={server.id} server={server} servers={servers} />;
  return (
    <Empty
      icon={Wrench}
      title={`There is no server named ${wanted}`}
      action={<ButtonLink href="/">Choose a server</ButtonLink>}
    >
      It may have been renamed or removed.
    </Empty>
  );
}
