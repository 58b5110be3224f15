import { Plug, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { MenuTool } from '@/lib/scripts/tool-menu';
import { isLive } from '../../servers/connection-state';
import { useConnect } from '../../servers/use-connect';
import { Button } from '../../ui/button';
import { SearchInput } from '../../ui/input';
import { Menu } from '../../ui/menu';
import { Empty, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { GatewayButton } from '../gateway-button';
import type { ChosenServer, ScriptServers } from '../use-script-servers';
import { ServerRow, ServerTrouble, ToolRow } from './tool-rows';

const ROW_HEIGHT = 28;

interface ToolPickerProps {
  known: ServerView[];
  servers: ScriptServers;
  onServersChange: (serverIds: string[]) => void;
  /** As `SERVER/TOOL`. */
  allowed: string[];
  onAllowedChange: (allowed: string[]) => void;
  onInsert: (code: string) => void;
}

interface Row {
  server: ChosenServer;
  /** Absent in the server's own row, and in the row that says why it has no tools. */
  tool?: MenuTool;
  note?: string;
  /** What its checkbox allows. */
  rules: string[];
}

function rowsOf({ chosen, types }: ScriptServers, search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  return chosen.flatMap((server): Row[] => {
    const isConnected = server.view?.connection?.state === 'connected';
    const menu = isConnected ? types.data?.servers.find(({ name }) => name === server.view?.name) : undefined;
    const tools = (menu?.tools ?? [])
      .filter(({ name, summary }) => words.every((word) => `${name} ${summary}`.toLowerCase().includes(word)))
      .map((tool) => ({ server, tool, rules: [`${menu?.name}/${tool.name}`] }));
    const head = { server, rules: tools.flatMap(({ rules }) => rules) };
    if (tools.length > 0 || !isConnected || types.error) return [head, ...tools];
    const absence = search ? 'No tool matches' : 'It has no tools';
    return [head, { server, rules: [], note: menu ? absence : 'Reading its tools…' }];
  });
}

/** A script's servers, and which of their tools it may call without asking. */
export function ToolPicker(props: ToolPickerProps): ReactNode {
  const { known, servers, onServersChange, onAllowedChange } = props;
  const { connect, dialog, error } = useConnect();
  const router = useRouter();
  const [search, setSearch] = useState('');
  const serverIds = servers.chosen.map(({ id }) => id);

  // The demo is Loupe's own, so the example needs no click. Any other server starts only when asked.
  const connectDemo = useEffectEvent(() => {
    for (const { view } of servers.chosen) if (view?.origin === 'demo' && !view.connection) connect(view);
  });
  useEffect(() => connectDemo(), []);

  const others = known
    .filter(({ id }) => !serverIds.includes(id))
    .map((server) => ({
      label: server.source ? `${server.name} (${server.source})` : server.name,
      onSelect() {
        onServersChange([...serverIds, server.id]);
        if (!isLive(server)) connect(server);
      },
    }));
  const allowed = new Set(props.allowed);
  const allow = (rules: string[], isAllowed: boolean): void => {
    const changed = new Set(rules);
    onAllowedChange([...props.allowed.filter((rule) => !changed.has(rule)), ...(isAllowed ? rules : [])]);
  };
  const rows = rowsOf(servers, search);
  const drawRow = ({ server, tool, note, rules }: Row): ReactNode => {
    if (note) return <span className="pl-8.5 text-faint">{note}</span>;
    const consent = {
      isAllowed: rules.length > 0 && rules.every((rule) => allowed.has(rule)),
      onAllow: (isAllowed: boolean) => allow(rules, isAllowed),
    };
    if (tool) return <ToolRow tool={tool} {...consent} onInsert={() => props.onInsert(tool.code)} />;
    const remove = (): void => onServersChange(serverIds.filter((id) => id !== server.id));
    return (
      <ServerRow
        server={server}
        toolCount={rules.length}
        {...consent}
        onConnect={connect}
        onRemove={remove}
      />
    );
  };
  const problem = error ?? servers.types.error;

  return (
    <>
      <div className="flex shrink-0 gap-1.5 border-b p-2">
        <SearchInput
          label="Search tools"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          className="flex-1"
        />
        <Menu items={[...others, { label: 'Set up another server…', onSelect: () => router.push('/') }]}>
          <Button icon={Plus} aria-label="Add a server" className="px-2!">
            Server
          </Button>
        </Menu>
      </div>
      <div className="flex max-h-1/2 shrink-0 flex-col gap-2 overflow-auto p-2 empty:hidden">
        {problem && <ProblemView problem={problem} />}
        {servers.chosen.map((server) => (
          <ServerTrouble key={server.id} server={server} />
        ))}
      </div>
      {rows.length === 0 ? (
        <Empty icon={Plug} title="No server yet">
          Add one, and its tools become typed functions of the script.
        </Empty>
      ) : (
        <VirtualList label="Tools" count={rows.length} rowHeight={ROW_HEIGHT} className="flex-1 text-sm">
          {(index) => rows[index] && drawRow(rows[index])}
        </VirtualList>
      )}
      <div className="flex shrink-0 flex-col items-start gap-1.5 border-t px-3 py-2">
        <p className="text-xs text-faint">
          A ticked tool runs without asking. You are asked before any other call.
        </p>
        <GatewayButton serverIds={serverIds} allowed={props.allowed} />
      </div>
      {dialog}
    </>
  );
}
