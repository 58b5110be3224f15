import { Check, ChevronDown, Plug } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { formatCount, plural } from '@/lib/format';
import type { ListingSummary } from '@/prisma-free-db/listings';
import { Button } from '../ui/button';

interface ServerPickerProps {
  /** Each server's listings, newest first. */
  histories: Map<string, ListingSummary[]>;
  servers: ServerView[];
  chosen: string[];
  onChange: (names: string[]) => void;
  onConnect: (server: ServerView) => void;
}

const ITEM =
  'flex h-7 cursor-pointer items-center gap-2 rounded-md px-2 text-sm outline-none data-highlighted:bg-hover';

export function ServerPicker({
  histories,
  servers,
  chosen,
  onChange,
  onConnect,
}: ServerPickerProps): ReactNode {
  const unlisted = servers.filter(({ name }) => !histories.has(name));
  const toggle = (name: string): void => {
    const next = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
    if (next.length > 0) onChange(next);
  };
  const connectAndShow = (server: ServerView): void => {
    onConnect(server);
    onChange([...chosen, server.id]);
  };
  const label = chosen.length > 2 ? plural(chosen.length, 'server') : chosen.join(' + ');
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button aria-label={`Servers: ${label}`}>
          <span className="max-w-44 truncate">{label}</span>
          <ChevronDown size={13} aria-hidden className="text-faint" />
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          className="z-50 max-h-96 w-96 overflow-auto rounded-lg border bg-surface p-1 shadow-lg"
        >
          {[...histories]
            .sort(([a], [b]) => a.localeCompare(b))
            .map(([name, [latest]]) => (
              <DropdownMenu.CheckboxItem
                key={name}
                checked={chosen.includes(name)}
                onCheckedChange={() => toggle(name)}
                onSelect={(event) => event.preventDefault()}
                className={ITEM}
              >
                <Check
                  size={14}
                  aria-hidden
                  className={chosen.includes(name) ? 'shrink-0 text-accent' : 'invisible shrink-0'}
                />
                <span className="flex-1 truncate">{name}</span>
                <span className="text-xs text-faint tabular-nums">
                  {plural(latest?.toolCount ?? 0, 'tool')} · {formatCount(latest?.tokens ?? 0)} tokens
                </span>
              </DropdownMenu.CheckboxItem>
            ))}
          {unlisted.length > 0 && (
            <DropdownMenu.Label className="caption px-2 pt-2 pb-1">Not listed yet</DropdownMenu.Label>
          )}
          {unlisted.map((server) => (
            <DropdownMenu.Item key={server.id} onSelect={() => connectAndShow(server)} className={ITEM}>
              <Plug size={14} aria-hidden className="shrink-0 text-faint" />
              <span className="truncate">Connect {server.name}</span>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
