import { FileOutput, Pencil, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { formatCount, plural } from '@/lib/format';
import { describeTarget } from '@/lib/servers/config';
import { useApiAction } from '../api/hooks';
import { workbenchPath } from '../shell/screens';
import { ShareBar } from '../ui/bars';
import { Button, IconButton } from '../ui/button';
import { Failure, isLive, SignInLink, StateBadge } from './connection-state';
import { useListing, useToolTokens } from './use-servers';

const ExportDialog = lazy(async () => ({ default: (await import('../hosts/export-dialog')).ExportDialog }));

// The bar is full at a tenth of a 200,000-token window, where hosts start to defer tools.
const FULL_BAR_TOKENS = 20_000;

interface ServerRowProps {
  server: ServerView;
  onConnect: () => void;
  onEdit: () => void;
  onRemove: () => void;
}

function Weight({ server }: { server: ServerView }): ReactNode {
  const tools = useListing(server, 'tools').data?.items;
  const tokens = useToolTokens(server)?.total;
  return (
    <div className="flex w-44 shrink-0 flex-col gap-1 text-xs text-muted tabular-nums">
      <p className="flex justify-between">
        <span>{tools && plural(tools.length, 'tool')}</span>
        {tokens !== undefined && (
          <span title="Estimated tokens of its tool list">≈ {formatCount(tokens)} tokens</span>
        )}
      </p>
      {tokens !== undefined && <ShareBar share={tokens / FULL_BAR_TOKENS} />}
    </div>
  );
}

export function ServerRow({ server, onConnect, onEdit, onRemove }: ServerRowProps): ReactNode {
  const { id, name, origin, source, config, connection } = server;
  const disconnect = useApiAction('servers.disconnect');
  const [isExporting, setIsExporting] = useState(false);
  const isOwn = origin === 'saved' || origin === 'launch';
  return (
    <li aria-label={name} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2">
            <Link
              href={workbenchPath(id)}
              prefetch={false}
              className="truncate font-medium hover:text-accent hover:underline"
            >
              {name}
            </Link>
            <StateBadge server={server} />
            <span className="truncate text-xs text-faint">
              {[connection?.identity?.revision, origin === 'launch' ? 'for this run only' : source]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </p>
          <p className="truncate font-mono text-xs text-faint">
            {origin === 'demo' ? 'mcp-loupe demo' : describeTarget(config)}
          </p>
        </div>
        {connection?.state === 'connected' && <Weight server={server} />}
        {connection?.signInUrl && <SignInLink url={connection.signInUrl} />}
        <Button
          className="w-24"
          aria-label={`${isLive(server) ? 'Disconnect' : 'Connect'} ${name}`}
          onClick={isLive(server) ? () => disconnect.mutate({ id }) : onConnect}
        >
          {isLive(server) ? 'Disconnect' : 'Connect'}
        </Button>
        <div className="-mx-1 flex w-19.5 shrink-0">
          <IconButton
            icon={FileOutput}
            label={`Export ${name} for a host`}
            onClick={() => setIsExporting(true)}
          />
          {isOwn && <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />}
          {isOwn && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />}
        </div>
      </div>
      {connection?.state === 'failed' && <Failure connection={connection} />}
      <Suspense>
        {isExporting && <ExportDialog id={id} name={name} onClose={() => setIsExporting(false)} />}
      </Suspense>
    </li>
  );
}
