import { CircleX, HardDrive, ListTree, SearchX, Star } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatBytes, plural } from '@/lib/format';
import { useApi } from '../../api/hooks';
import { ImportButton } from '../../files/import-button';
import { Button, ButtonLink } from '../../ui/button';
import { Pane, Toolbar } from '../../ui/layout';
import { Empty, Loading, ProblemView } from '../../ui/states';
import { useUrlState } from '../../ui/use-url-state';
import { VirtualList } from '../../ui/virtual-list';
import { FilterBox, FilterStatus, Toggle } from '../filter-box';
import { useFilter } from '../use-filter';
import { PruneDialog } from './prune-dialog';
import { SearchResults } from './search-results';
import { TRACE_ROW_HEIGHT, TraceHead, TraceLine } from './trace-rows';

const STEP = 50;
const WINDOW = 200;

function NoTraces(): ReactNode {
  return (
    <Empty
      icon={ListTree}
      title="No traces yet"
      action={
        <ButtonLink href="/" variant="primary">
          Connect a server
        </ButtonLink>
      }
    >
      Every connection is kept here, message by message. To see what your own agent sends, put{' '}
      <code className="whitespace-nowrap">mcp-loupe record --</code> before a server's command in its config.
    </Empty>
  );
}

export function TraceList(): ReactNode {
  const [typed, setTyped] = useUrlState('q');
  const [only, setOnly] = useUrlState('only');
  const filter = useFilter(typed);
  const [firstInView, setFirstInView] = useState(0);
  const [isPruning, setPruning] = useState(false);
  const named = filter.applied;
  const { data, error } = useApi(
    'traces.list',
    {
      named,
      starred: only === 'starred' && !named,
      failed: only === 'failed' && !named,
      start: Math.max(0, (Math.floor(firstInView / STEP) - 1) * STEP),
      count: WINDOW,
    },
    { topics: ['traces'], keepPrevious: true },
  );

  const traces = (className: string): ReactNode =>
    data && (
      <>
        <TraceHead />
        <VirtualList
          label="Traces"
          count={data.total}
          rowHeight={TRACE_ROW_HEIGHT}
          onRange={setFirstInView}
          className={`[scrollbar-gutter:stable] ${className}`}
        >
          {(index) => {
            const trace = data.traces[index - data.start];
            return trace && <TraceLine key={trace.id} trace={trace} term={named} />;
          }}
        </VirtualList>
      </>
    );
  const body = (): ReactNode => {
    if (error) return <ProblemView problem={error} className="m-3" />;
    if (!data) return <Loading />;
    if (data.stored === 0) return <NoTraces />;
    if (named)
      return <SearchResults filter={filter}>{data.total > 0 && traces('max-h-44 shrink-0')}</SearchResults>;
    if (data.total > 0) return traces('flex-1');
    return (
      <Empty
        icon={SearchX}
        title={`No ${only} traces`}
        action={<Button onClick={() => setOnly('')}>Show all</Button>}
      />
    );
  };
  const toggle = (kind: string): { isOn: boolean; onClick: () => void; disabled: boolean } => ({
    isOn: only === kind && !named,
    disabled: named !== '',
    onClick: () => setOnly(only === kind ? '' : kind),
  });

  return (
    <Pane aria-label="All traces">
      <Toolbar className="min-h-12 px-4">
        <h1 className="mr-2 font-semibold">Traces</h1>
        <FilterBox
          label="Search all traces"
          value={typed}
          filter={filter}
          onChange={setTyped}
          className="max-w-lg flex-1"
        />
        <Toggle icon={Star} {...toggle('starred')}>
          Starred
        </Toggle>
        <Toggle icon={CircleX} {...toggle('failed')}>
          With failures
        </Toggle>
        <span className="ml-auto text-xs whitespace-nowrap text-faint tabular-nums">
          {data && `${plural(data.stored, 'trace')} · ${formatBytes(data.size.bytes)} on disk`}
        </span>
        <ImportButton />
        <Button icon={HardDrive} onClick={() => setPruning(true)}>
          Free space
        </Button>
      </Toolbar>
      {!named && <FilterStatus filter={filter} />}
      {body()}
      {isPruning && <PruneDialog onClose={() => setPruning(false)} />}
    </Pane>
  );
}
