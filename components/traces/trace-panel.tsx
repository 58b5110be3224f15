import { Maximize2 } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { plural } from '@/lib/format';
import type { SortKey } from '@/lib/traces/waterfall/row';
import { useApi } from '../api/hooks';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Loading, ProblemView } from '../ui/states';
import { FilterBox } from './filter-box';
import { tracePath } from './paths';
import { useFilter } from './use-filter';
import { Waterfall } from './waterfall/waterfall';

const MessagePeek = lazy(() => import('./details/message-peek'));

function Panel({ traceId }: { traceId: string }): ReactNode {
  const { data: trace, error } = useApi('traces.totals', { traceId }, { topics: ['traces'] });
  const [typed, setTyped] = useState('');
  const filter = useFilter(typed);
  const [sort, setSort] = useState<SortKey>();
  const [open, setOpen] = useState<number[]>([]);
  const [selected, setSelected] = useState<number>();
  return (
    <Pane aria-label="Live trace">
      <Toolbar>
        <h2 className="caption">Trace</h2>
        <span className="text-xs text-faint tabular-nums">{trace && plural(trace.eventCount, 'event')}</span>
        {Boolean(trace?.errorCount) && <Badge tone="bad">{plural(trace?.errorCount ?? 0, 'error')}</Badge>}
        <FilterBox
          label="Filter the trace"
          value={typed}
          filter={filter}
          onChange={setTyped}
          className="ml-auto w-72"
        />
        <ButtonLink
          variant="ghost"
          size="sm"
          icon={Maximize2}
          href={tracePath(traceId, { seq: selected, filter: filter.applied })}
        >
          Open the trace
        </ButtonLink>
      </Toolbar>
      {error && <ProblemView problem={error} className="m-3" />}
      {!error && !trace && <Loading />}
      {trace && (
        <div className="flex min-h-0 flex-1">
          <Waterfall
            traceId={traceId}
            startedAt={trace.startedAt}
            lastEventAt={trace.lastEventAt}
            // Also once it has ended, since a server's last words are at the end.
            isLive
            filter={filter}
            sort={sort}
            onSort={setSort}
            open={open}
            onOpenChange={setOpen}
            selected={selected}
            onSelect={setSelected}
          />
          <Suspense>
            {selected !== undefined && (
              <MessagePeek traceId={traceId} seq={selected} onClose={() => setSelected(undefined)} />
            )}
          </Suspense>
        </div>
      )}
    </Pane>
  );
}

/** The compact live trace under the workbench. */
export function TracePanel({ traceId }: { traceId: string }): ReactNode {
  return <Panel key={traceId} traceId={traceId} />;
}
