import { Coins, Info, Pencil, SquareTerminal } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { TRANSPORT_NAMES } from '@/lib/connections/identity-facts';
import { useApiAction } from '../api/hooks';
import { isLive, SignInLink, StateBadge } from '../servers/connection-state';
import { workbenchPath } from '../shell/screens';
import { Button, ButtonLink } from '../ui/button';
import { Select } from '../ui/input';
import { Toolbar } from '../ui/layout';
import { select } from './selection';

interface WorkbenchHeaderProps {
  server: ServerView;
  servers: ServerView[];
  /** Absent for a server whose settings live elsewhere. */
  onEdit?: () => void;
}

export function WorkbenchHeader({ server, servers, onEdit }: WorkbenchHeaderProps): ReactNode {
  const router = useRouter();
  const disconnect = useApiAction('servers.disconnect');
  const { id, connection } = server;
  const identity = connection?.identity;
  return (
    <Toolbar className="h-11 bg-surface">
      <h1 className="sr-only">Workbench: {server.name}</h1>
      <Select
        aria-label="Server"
        value={id}
        onChange={(event) => router.push(workbenchPath(event.target.value))}
        className="field-sizing-content max-w-64 font-medium"
      >
        {servers.map((other) => (
          <option key={other.id} value={other.id}>
            {other.name}
          </option>
        ))}
      </Select>
      <span role="status" className="flex">
        <StateBadge server={server} />
      </span>
      <span className="mr-auto truncate text-xs text-faint">
        {identity && `${identity.revision} · ${TRANSPORT_NAMES[identity.transport]}`}
      </span>
      {identity && connection.signInUrl && <SignInLink url={connection.signInUrl} />}
      {identity && (
        <div className="flex">
          <Button variant="ghost" icon={Info} onClick={() => select({ kind: 'overview' })}>
            Overview
          </Button>
          <Button variant="ghost" icon={SquareTerminal} onClick={() => select({ kind: 'console' })}>
            Console
          </Button>
          <ButtonLink variant="ghost" icon={Coins} href={`/cost?server=${encodeURIComponent(id)}`}>
            Audit
          </ButtonLink>
        </div>
      )}
      {onEdit && (
        <Button icon={Pencil} onClick={onEdit}>
          Edit
        </Button>
      )}
      {isLive(server) && <Button onClick={() => disconnect.mutate({ id })}>Disconnect</Button>}
    </Toolbar>
  );
}
