import clsx from 'clsx';
import { AppWindow, CircleDot, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { HOST_IDS, HOST_LABELS } from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import type { Overview } from '@/lib/hosts/views';
import { Highlight } from '../ui/highlight';
import { SearchInput, Select } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { useUrlState } from '../ui/use-url-state';
import { VirtualList } from '../ui/virtual-list';
import { DefinitionDetails } from './definition-details';
import { FilesLookedAt } from './files-looked-at';
import { DefinitionState, PathText } from './parts';

const COLUMNS =
  'grid w-full grid-cols-[minmax(0,4fr)_6rem_3.75rem_4.5rem_minmax(0,6fr)] items-center gap-3 px-3';

function Row({ row, query }: { row: ServerRow; query: string }): ReactNode {
  return (
    <div className={clsx(COLUMNS, 'text-sm')}>
      <span
        className={clsx('flex items-center gap-1.5', row.state === 'active' ? 'font-medium' : 'text-muted')}
      >
        <span className="truncate">
          <Highlight text={row.name} term={query} />
        </span>
        {row.recordedThrough && (
          <CircleDot size={12} role="img" aria-label="recorded" className="shrink-0 text-bad" />
        )}
      </span>
      <span className="truncate text-muted">{HOST_LABELS[row.host]}</span>
      <span className="text-muted">{row.scope}</span>
      <span className="flex">
        <DefinitionState row={row} />
      </span>
      <span className="truncate text-faint">
        <PathText {...row} />
      </span>
    </div>
  );
}

/** `HOST:NAME` selects whichever definition is in force, so the selection follows a wrap into another scope. */
function indexOfSelection(rows: ServerRow[], wanted: string): number {
  const isWanted = ({ id, host, name, state }: ServerRow): boolean =>
    id === wanted || (`${host}:${name}` === wanted && state !== 'shadowed');
  return Math.max(0, rows.findIndex(isWanted));
}

export function ServersView({ overview }: { overview: Overview }): ReactNode {
  const [query, setQuery] = useUrlState('q');
  const [host, setHost] = useUrlState('host');
  const [selectedId, select] = useUrlState('id');
  const { servers } = overview;
  if (servers.length === 0)
    return (
      <div className="min-h-0 flex-1 overflow-auto">
        <div className="mx-auto max-w-2xl pt-10 pb-6">
          <Empty icon={AppWindow} title="No agent has a server for this folder">
            Start Loupe in the folder where you run your agent. A server that you add to any of these files
            shows here at once.
          </Empty>
          <FilesLookedAt files={overview.files} />
        </div>
      </div>
    );

  const matches = ({ name, state, scope, file, target }: ServerRow): boolean =>
    `${name} ${state} ${scope} ${file.slice(-30)} ${target ?? ''}`
      .toLowerCase()
      .includes(query.toLowerCase());
  const rows = servers.filter((row) => (host === '' || row.host === host) && matches(row));
  const index = indexOfSelection(rows, selectedId);
  const selected = rows[index];
  const reveal = (id: string): void => {
    setQuery('');
    setHost('');
    select(id);
  };

  return (
    <Split name="hosts" sizes={[58, 42]}>
      <Pane aria-label="Definitions">
        <Toolbar>
          <SearchInput
            label="Search definitions"
            className="flex-1"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
          <Select aria-label="Host" value={host} onChange={(event) => setHost(event.target.value)}>
            <option value="">All hosts</option>
            {HOST_IDS.filter((id) => servers.some((row) => row.host === id)).map((id) => (
              <option key={id} value={id}>
                {HOST_LABELS[id]}
              </option>
            ))}
          </Select>
          {rows.length < servers.length && (
            <span className="shrink-0 text-xs text-faint">{servers.length - rows.length} hidden</span>
          )}
        </Toolbar>
        <div aria-hidden className={clsx(COLUMNS, 'caption h-7 shrink-0 border-b')}>
          {['Server', 'Host', 'Scope', 'State', 'File'].map((title) => (
            <span key={title}>{title}</span>
          ))}
        </div>
        {rows.length === 0 ? (
          <Empty icon={SearchX} title="No definition matches">
            Clear the search, or choose another host.
          </Empty>
        ) : (
          <VirtualList
            label="Definitions"
            className="flex-1"
            count={rows.length}
            rowHeight={30}
            selected={index}
            onSelect={(at) => select(rows[at]?.id ?? '')}
          >
            {(at) => rows[at] && <Row row={rows[at]} query={query} />}
          </VirtualList>
        )}
      </Pane>
      <Pane aria-label="Definition">
        {selected && <DefinitionDetails row={selected} overview={overview} onSelect={reveal} />}
      </Pane>
    </Split>
  );
}
