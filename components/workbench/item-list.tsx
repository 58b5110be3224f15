import { RefreshCw, SearchX, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ListItem } from '@/lib/connections/list-items';
import type { ListKind } from '@/lib/connections/listings';
import { formatCount } from '@/lib/format';
import { useApiAction } from '../api/hooks';
import { useListing, useToolTokens } from '../servers/use-servers';
import { IconButton } from '../ui/button';
import { Highlight } from '../ui/highlight';
import { SearchInput } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Empty, Loading, Notice, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { VirtualList } from '../ui/virtual-list';
import { type Selection, select } from './selection';

type Tab = Exclude<ListKind, 'templates'>;

interface Row extends ListItem {
  kind: ListKind;
  index: number;
  lowerName: string;
  lowerText: string;
}

function rowsOf(kind: ListKind, items: ListItem[] = []): Row[] {
  return items.map((item, index) => ({
    ...item,
    kind,
    index,
    lowerName: item.name.toLowerCase(),
    lowerText: `${item.key} ${item.name} ${item.title ?? ''} ${item.description ?? ''}`.toLowerCase(),
  }));
}

/** Rows with every word, those that have them in the name first. */
function search(rows: Row[], query: string): Row[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const matches = rows.filter(({ lowerText }) => words.every((word) => lowerText.includes(word)));
  const isNamed = ({ lowerName }: Row): boolean => words.every((word) => lowerName.includes(word));
  return [...matches.filter(isNamed), ...matches.filter((row) => !isNamed(row))];
}

function RowView({ row, tokens, term }: { row: Row; tokens?: number; term?: string }): ReactNode {
  const { kind, key, name, title, description, flaw } = row;
  const subtitle = kind === 'tools' || kind === 'prompts' ? (description ?? title) : key;
  return (
    <div className="min-w-0 flex-1 px-3">
      <p className="flex items-center gap-1.5">
        <span className="truncate font-mono text-sm font-medium">
          <Highlight text={name} term={term} />
        </span>
        {flaw && <TriangleAlert size={13} role="img" aria-label={flaw} className="shrink-0 text-warn" />}
        {tokens !== undefined && (
          <span
            title={`About ${formatCount(tokens)} tokens, with a description of ${formatCount(description?.length ?? 0)} characters`}
            className="ml-auto text-xs text-faint tabular-nums"
          >
            {formatCount(tokens)}
          </span>
        )}
      </p>
      <p className="truncate text-xs text-faint">
        {subtitle ? <Highlight text={subtitle.slice(0, 200)} term={term} /> : <i>No description</i>}
      </p>
    </div>
  );
}

function tabOf({ kind }: Selection): Tab {
  if (kind === 'resources' || kind === 'templates') return 'resources';
  return kind === 'prompts' ? kind : 'tools';
}

export function ItemList({ server, selection }: { server: ServerView; selection: Selection }): ReactNode {
  const capabilities = server.connection?.identity?.capabilities ?? {};
  const tools = useListing(server, 'tools');
  const resources = useListing(server, 'resources', 'resources' in capabilities);
  const templates = useListing(server, 'templates', 'resources' in capabilities);
  const prompts = useListing(server, 'prompts', 'prompts' in capabilities);
  const tokens = useToolTokens(server);
  const refresh = useApiAction('listings.refresh');
  const [tab, setTab] = useState(tabOf(selection));
  const [query, setQuery] = useUrlState('q');

  const toolRows = useMemo(() => rowsOf('tools', tools.data?.items), [tools.data]);
  const resourceRows = useMemo(
    () => [...rowsOf('templates', templates.data?.items), ...rowsOf('resources', resources.data?.items)],
    [resources.data, templates.data],
  );
  const promptRows = useMemo(() => rowsOf('prompts', prompts.data?.items), [prompts.data]);
  const all = { tools: toolRows, resources: resourceRows, prompts: promptRows }[tab];
  const listing = { tools, resources, prompts }[tab];
  const rows = useMemo(() => search(all, query), [all, query]);
  const selected = rows.findIndex(({ kind, key }) => kind === selection.kind && key === selection.key);

  const choose = (index: number): void => {
    const row = rows[index];
    if (row) select({ kind: row.kind, key: row.key });
  };
  const onSearchKey = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    choose(Math.max(0, selected + step));
  };

  const body = (): ReactNode => {
    if (listing.error && server.connection?.state === 'connected')
      return <ProblemView problem={listing.error} className="m-3" />;
    if (listing.isLoading) return <Loading />;
    if (all.length === 0) return <Empty title={`No ${tab}`}>The server lists none.</Empty>;
    if (rows.length === 0)
      return (
        <Empty icon={SearchX} title="Nothing matches">
          Names and descriptions were searched.
        </Empty>
      );
    return (
      <VirtualList
        key={`${tab} ${query}`}
        label={tab}
        count={rows.length}
        rowHeight={46}
        selected={selected}
        onSelect={choose}
        className="flex-1"
      >
        {(index) => {
          const row = rows[index];
          return (
            row && (
              <RowView
                row={row}
                tokens={row.kind === 'tools' ? tokens?.tools[row.index] : undefined}
                term={query.trim().split(/\s+/)[0]}
              />
            )
          );
        }}
      </VirtualList>
    );
  };

  return (
    <Pane aria-label="What the server offers">
      <Toolbar className="overflow-hidden">
        <Tabs
          label="Lists"
          value={tab}
          onChange={setTab}
          tabs={[
            { id: 'tools', label: 'Tools', count: toolRows.length },
            { id: 'resources', label: 'Resources', count: resourceRows.length },
            { id: 'prompts', label: 'Prompts', count: promptRows.length },
          ]}
        />
      </Toolbar>
      <div className="flex items-center gap-1 py-2 pr-2 pl-3">
        <SearchInput
          label={`Search ${tab}`}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={onSearchKey}
          className="flex-1"
        />
        <IconButton
          icon={RefreshCw}
          label="Fetch the lists again"
          onClick={() => refresh.mutate({ serverId: server.id })}
        />
      </div>
      {listing.data?.warning && (
        <Notice tone="warn" className="mx-3 mb-2">
          {listing.data.warning}
        </Notice>
      )}
      {body()}
      <p className="flex shrink-0 justify-between border-t px-3 py-1.5 text-xs text-faint tabular-nums">
        <span>
          {rows.length < all.length
            ? `${formatCount(rows.length)} of ${formatCount(all.length)}`
            : `${formatCount(all.length)} listed`}
        </span>
        {tab === 'tools' && tokens && <span>≈ {formatCount(tokens.total)} tokens in all</span>}
      </p>
    </Pane>
  );
}
