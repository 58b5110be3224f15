import { Plug, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { Grid } from '@/lib/hosts/grid';
import { isLive, SignInLink } from '../servers/connection-state';
import { useConnect } from '../servers/use-connect';
import { useListing, useServers } from '../servers/use-servers';
import { Button } from '../ui/button';
import { Empty, ProblemView, Spinner } from '../ui/states';

function Connector({ server }: { server: ServerView }): ReactNode {
  const connecting = useConnect();
  const listing = useListing(server, 'tools');
  const { connection } = server;
  const problem = connecting.error ?? (connection?.state === 'failed' ? connection.problem : listing.error);
  return (
    <div className="flex flex-col items-end gap-2">
      {connection?.signInUrl && <SignInLink url={connection.signInUrl} />}
      {isLive(server) && listing.isPending && <Spinner />}
      {!isLive(server) && (
        <Button
          size="sm"
          icon={Plug}
          aria-label={`Connect to list its tools: ${server.name}`}
          onClick={() => connecting.connect(server)}
        >
          Connect to list its tools
        </Button>
      )}
      {problem && <ProblemView problem={problem} className="max-w-md text-left" />}
      {connecting.dialog}
    </div>
  );
}

/** Connects a discovered server and lists its tools, so that they are known from then on. */
export function ListToolsButton({ serverId }: { serverId: string | undefined }): ReactNode {
  const server = useServers().data?.find(({ id }) => id === serverId);
  return server && <Connector server={server} />;
}

export function NoTools({ grid, children }: { grid: Grid; children?: ReactNode }): ReactNode {
  if (grid.listedAt) return <Empty icon={Wrench} title={`${grid.server} lists no tools`} />;
  return (
    <Empty
      icon={Wrench}
      title={`The tools of ${grid.server} are not known yet`}
      action={<ListToolsButton serverId={grid.columns[0]?.serverId} />}
    >
      Reading the hosts' files starts nothing, so Loupe has to connect once. {children}
    </Empty>
  );
}
