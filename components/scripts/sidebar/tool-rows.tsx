import { TextCursorInput, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { formatCount } from '@/lib/format';
import type { MenuTool } from '@/lib/scripts/tool-menu';
import { Failure, isLive, SignInLink, StateBadge } from '../../servers/connection-state';
import { Badge } from '../../ui/badge';
import { Button, IconButton } from '../../ui/button';
import { Checkbox } from '../../ui/input';
import type { ChosenServer } from '../use-script-servers';

interface ConsentProps {
  isAllowed: boolean;
  onAllow: (isAllowed: boolean) => void;
}

interface ServerRowProps extends ConsentProps {
  server: ChosenServer;
  toolCount: number;
  onConnect: (server: ServerView) => void;
  onRemove: () => void;
}

export function ServerRow(props: ServerRowProps): ReactNode {
  const { id, view } = props.server;
  const name = view?.name ?? id;
  const state = (): ReactNode => {
    if (!view) return <Badge tone="bad">Not found</Badge>;
    if (view.connection?.state === 'connected')
      return <span className="text-xs text-faint tabular-nums">{formatCount(props.toolCount)}</span>;
    if (isLive(view)) return <StateBadge server={view} />;
    return (
      <Button size="sm" aria-label={`Connect ${name}`} onClick={() => props.onConnect(view)}>
        Connect
      </Button>
    );
  };
  return (
    <span className="flex h-full min-w-0 flex-1 items-center gap-1 bg-sunken pr-1 pl-3">
      <Checkbox
        aria-label={`Allow every listed tool of ${name}`}
        checked={props.isAllowed}
        disabled={props.toolCount === 0}
        onChange={(event) => props.onAllow(event.target.checked)}
        className="h-full min-w-0 flex-1 *:first:shrink-0"
      >
        <span className="truncate font-semibold">{name}</span>
      </Checkbox>
      {state()}
      <IconButton icon={X} label={`Take ${name} out of the script`} onClick={props.onRemove} />
    </span>
  );
}

export function ToolRow(props: ConsentProps & { tool: MenuTool; onInsert: () => void }): ReactNode {
  const { name, summary } = props.tool;
  return (
    <span title={summary} className="group flex h-full min-w-0 flex-1 items-center pr-1 pl-3 hover:bg-hover">
      <Checkbox
        aria-label={`Allow ${name}`}
        checked={props.isAllowed}
        onChange={(event) => props.onAllow(event.target.checked)}
        className="h-full min-w-0 flex-1 *:first:shrink-0"
      >
        <span className="max-w-full shrink-0 truncate">{name}</span>
        <span className="truncate text-xs text-faint">{summary}</span>
      </Checkbox>
      <IconButton
        icon={TextCursorInput}
        label={`Insert a call of ${name}`}
        onClick={props.onInsert}
        className="opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
      />
    </span>
  );
}

/** What stands between a server and its tools, if anything. */
export function ServerTrouble({ server: { view } }: { server: ChosenServer }): ReactNode {
  const connection = view?.connection;
  if (connection?.signInUrl) return <SignInLink url={connection.signInUrl} />;
  return connection?.state === 'failed' && <Failure connection={connection} />;
}
