import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useMemo } from 'react';
import { formatDateTime, formatDuration, plural } from '@/lib/format';
import { soughtText } from '@/lib/traces/filter/parse';
import type { TraceHits } from '@/lib/traces/filter/store-search';
import { durationOf, formatOffset, type WaterfallRow } from '@/lib/traces/waterfall/row';
import { apiQuery } from '../../api/hooks';
import { Empty, Loading, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { CallStatus } from '../call-status';
import { FilterStatus } from '../filter-box';
import { tracePath } from '../paths';
import type { Filter } from '../use-filter';
import { NEXT_SLICE_MS } from '../use-sliced';
import { RowName } from '../waterfall/row-view';

const LINE = 'flex h-full min-w-0 flex-1 items-center gap-2 px-4 text-sm hover:bg-hover';

function HitLine({
  hits: { trace, rows, hasMore },
  row,
  filter,
}: {
  hits: TraceHits;
  row?: WaterfallRow;
  filter: Filter;
}): ReactNode {
  const href = tracePath(trace.id, { seq: (row ?? rows[0])?.seq, filter: filter.applied });
  if (!row)
    return (
      <Link href={href} prefetch={false} className={`${LINE} border-y bg-sunken`}>
        <span className="truncate font-semibold">{trace.name}</span>
        <span className="text-xs text-faint tabular-nums">{formatDateTime(trace.startedAt)}</span>
        <span className="ml-auto text-xs text-muted">
          {hasMore
            ? `The first ${rows.length} matches. Open the trace for all`
            : plural(rows.length, 'match', 'matches')}
        </span>
      </Link>
    );
  const duration = row.call && durationOf(row.call);
  return (
    <Link href={href} prefetch={false} className={LINE}>
      <span className="w-20 shrink-0 text-xs text-faint tabular-nums">
        {formatOffset(row.at - trace.startedAt)}
      </span>
      <span className="flex min-w-0 flex-1 items-center gap-1.5">
        <RowName row={row} term={soughtText(filter.terms)} />
      </span>
      {row.call && <CallStatus call={row.call} className="w-25 text-xs" />}
      <span className="w-16 text-right text-xs text-muted tabular-nums">
        {duration !== undefined && formatDuration(duration)}
      </span>
    </Link>
  );
}

/** The messages that match, in every trace. `children` are the traces whose names do. */
export function SearchResults({ filter, children }: { filter: Filter; children: ReactNode }): ReactNode {
  // oxlint-disable-next-line react/purity
  const input = useMemo(() => ({ filter: filter.applied, askedAt: Date.now() }), [filter.applied]);
  const { data, error, isPlaceholderData } = useQuery({
    ...apiQuery('traces.search', input, { keepPrevious: true, gcTime: 0 }),
    refetchInterval: ({ state }) => (state.data?.isDone === false && !state.error ? NEXT_SLICE_MS : false),
  });
  const groups = data?.traces ?? [];
  const lines = groups.flatMap((hits) => [undefined, ...hits.rows].map((row) => ({ hits, row })));
  const isDone = data?.isDone && !isPlaceholderData;
  const isCut = data?.unsearched || groups.some(({ hasMore }) => hasMore);

  const body = (): ReactNode => {
    if (error) return <ProblemView problem={error} className="m-3" />;
    if (lines.length > 0)
      return (
        <VirtualList
          key={filter.applied}
          label="Matching messages"
          count={lines.length}
          rowHeight={28}
          className="-mt-px flex-1"
        >
          {(index) => lines[index] && <HitLine {...lines[index]} filter={filter} />}
        </VirtualList>
      );
    if (!isDone) return <Loading>Searching…</Loading>;
    return (
      <Empty icon={SearchX} title="No message matches">
        Try fewer terms, or a part of a word.
      </Empty>
    );
  };
  return (
    <>
      <FilterStatus filter={filter}>
        {isDone
          ? `${isCut ? 'The first ' : ''}${plural(lines.length - groups.length, 'match', 'matches')} in ${plural(groups.length, 'trace')}`
          : 'Searching…'}
      </FilterStatus>
      {children}
      {body()}
    </>
  );
}
