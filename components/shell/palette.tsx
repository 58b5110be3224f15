import { useQueries } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { apiQuery } from '../api/hooks';
import { useServers } from '../servers/use-servers';
import { Dialog } from '../ui/dialog';
import { Kbd } from '../ui/layout';
import { toggleTheme } from '../ui/use-theme';
import { SCREENS, workbenchPath } from './screens';

const MAX_SHOWN = 40;

interface Choice {
  label: string;
  kind: string;
  /** A path, or something to do. */
  target: string | (() => void);
}

function useChoices(): Choice[] {
  const servers = useServers().data ?? [];
  const listings = useQueries({
    queries: servers.map(({ id, connection }) =>
      apiQuery(
        'listings.items',
        connection?.state === 'connected'
          ? { serverId: id, traceId: connection.traceId, kind: 'tools' }
          : undefined,
        { topics: ['lists'] },
      ),
    ),
  });
  return [
    ...SCREENS.map(({ label, path }) => ({ label, kind: 'Screen', target: path })),
    ...servers.map(({ id, name }) => ({ label: name, kind: 'Server', target: workbenchPath(id) })),
    { label: 'Switch between light and dark', kind: 'Action', target: toggleTheme },
    ...servers.flatMap(({ id, name }, index) =>
      (listings[index]?.data?.items ?? []).map(({ key }) => ({
        label: key,
        kind: `Tool of ${name}`,
        target: workbenchPath(id, { tool: key }),
      })),
    ),
  ];
}

export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const words = typed.toLowerCase().split(/\s+/);
  const matches = useChoices().filter(({ label, kind }) =>
    words.every((word) => `${label} ${kind}`.toLowerCase().includes(word)),
  );
  const choose = ({ target }: Choice): void => {
    onClose();
    if (typeof target === 'string') router.push(target);
    else target();
  };
  return (
    <Dialog
      title="Go to"
      onClose={onClose}
      footer={
        <p className="mr-auto text-xs text-faint">
          <Kbd>1</Kbd> to <Kbd>6</Kbd> screens · <Kbd>/</Kbd> search · <Kbd>Ctrl Enter</Kbd> run
        </p>
      }
    >
      <Command label="Go to" shouldFilter={false} loop>
        <Command.Input
          data-autofocus
          value={typed}
          onValueChange={setTyped}
          placeholder="A screen, a server or a tool"
          className="mb-2 h-8 w-full rounded-md border border-line-strong px-2.5 placeholder:text-faint"
        />
        <Command.List className="max-h-80 overflow-auto">
          <Command.Empty className="p-4 text-center text-sm text-faint">
            Nothing matches. Tools show once their server is connected.
          </Command.Empty>
          {matches.slice(0, MAX_SHOWN).map((choice) => (
            <Command.Item
              key={`${choice.kind} ${choice.target}`}
              value={`${choice.kind} ${choice.target}`}
              onSelect={() => choose(choice)}
              className="flex h-8 cursor-pointer items-center justify-between gap-4 rounded-md px-2.5 text-sm data-[selected=true]:bg-accent-soft"
            >
              <span className="truncate">{choice.label}</span>
              <span className="shrink-0 text-xs text-faint">{choice.kind}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
