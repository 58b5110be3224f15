import { Coins, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { Failure, isLive } from '../servers/connection-state';
import { useListing } from '../servers/use-servers';
import { Button, ButtonLink } from '../ui/button';
import { Empty, Loading, ProblemView } from '../ui/states';

interface NotListedProps {
  name?: string;
  /** Those to offer. */
  servers: ServerView[];
  onConnect: (server: ServerView) => void;
}

export function NotListed({ name, servers, onConnect }: NotListedProps): ReactNode {
  const live = servers.find(isLive);
  if (live) return <Waiting server={live} />;
  const [first] = servers;
  if (servers.length === 1 && first?.connection?.state === 'failed')
    return (
      <div className="p-4">
        <Failure connection={first.connection}>
          <Button onClick={() => onConnect(first)}>Try again</Button>
        </Failure>
      </div>
    );
  return (
    <Empty
      icon={Coins}
      title={name ? `Loupe has not seen the tools of ${name} yet` : 'No tools have been listed yet'}
      action={
        <>
          {first && (
            <Button variant="primary" icon={Plug} onClick={() => servers.forEach(onConnect)}>
              Connect {servers.length > 1 ? `all ${servers.length} servers` : first.name}
            </Button>
          )}
          <ButtonLink href="/">Go to Servers</ButtonLink>
        </>
      }
    >
      Connect or record a server to see what its tools cost a model before the first prompt, and what to cut.
    </Empty>
  );
}

function Waiting({ server }: { server: ServerView }): ReactNode {
  const { data, error } = useListing(server, 'tools');
  if (error) return <ProblemView problem={error} className="m-4" />;
  if (data?.warning)
    return (
      <ProblemView
        problem={{ message: data.warning, hint: 'Only a whole listing can be audited here.' }}
        className="m-4"
      />
    );
  if (data?.items.length === 0)
    return (
      <Empty icon={Coins} title={`${server.name} lists no tools`}>
        Choose another server.
      </Empty>
    );
  return <Loading>Listing the tools of {server.name}…</Loading>;
}
