import clsx from 'clsx';
import { ListTree, SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { formatCount, plural } from '@/lib/format';
import type { CheckReport } from '@/lib/traces/checks/rules';
import { soughtText } from '@/lib/traces/filter/parse';
import { asOf, type Playhead } from '@/lib/traces/playback/playhead';
import { type RowLink, SORT_KEYS, type SortKey } from '@/lib/traces/waterfall/row';
import { Empty, Loading, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { FilterStatus } from '../filter-box';
import type { Filter } from '../use-filter';
import { useSliced } from '../use-sliced';
import { LinkGutter, placeLinks } from './link-gutter';
import { RowView } from './row-view';
import { type Span, spanOfRow, spanOfRows } from './scale';
import { useNotes } from './use-notes';
import { useRowSelection } from './use-row-selection';
import { useRows } from './use-rows';
import { WaterfallHead } from './waterfall-head';

const ROW_HEIGHT = 24;
const NO_LINKS: RowLink[] = [];

interface WaterfallProps {
  traceId: string;
  startedAt: number;
  lastEventAt: number;
  isLive: boolean;
  /** The rows that there are without a filter. */
  rowCount?: number;
  filter: Filter;
  /** Marks the filter's matches among their neighbours, and hides nothing. */
  highlightsOnly?: boolean;
  sort?: SortKey;
  onSort: (sort: SortKey | undefined) => void;
  open: number[];
  onOpenChange: (open: number[]) => void;
  selected?: number;
  onSelect: (seq: number) => void;
  /** Lines to draw between rows. */
  links?: RowLink[];
  /** With this, rows also show their tokens and the rules that they break. */
  checks?: { report?: CheckReport };
  /** In playback: rows are drawn as they stood then. */
  playhead?: Playhead;
  onHover?: (span: Span | undefined) => void;
  onView?: (span: Span | undefined) => void;
}

export function Waterfall(props: WaterfallProps): ReactNode {
  const {
    traceId,
    filter,
    highlightsOnly,
    sort,
    open,
    selected,
    onSelect,
    playhead,
    links = NO_LINKS,
  } = props;
  const query = { traceId, filter: highlightsOnly ? '' : filter.applied, sort, open };
  const follows = props.isLive && !sort && !playhead;
  const rows = useRows(query, follows);
  const { window } = rows;
  const seqs = window?.rows.map(({ seq }) => seq) ?? [];
  const notes = useNotes(traceId, seqs, props.checks?.report);
  const wantsMarks = highlightsOnly && filter.applied !== '';
  const marks = useSliced(
    'traces.matching',
    wantsMarks ? { traceId, filter: filter.applied, seqs } : undefined,
  ).data;
  const [selectedIndex, selectIndex] = useRowSelection(query, rows, selected, onSelect);
  const placedLinks = useMemo(() => (sort ? [] : placeLinks(links)), [links, sort]);

  // The bars are scaled to the rows in view: on the scale of a whole day, every call would be a dot.
  const scale = spanOfRows(rows.inView, props.lastEventAt);
  const [viewFrom, viewTo] = scale ?? [];
  const reportView = useEffectEvent(() => props.onView?.(scale));
  useEffect(() => reportView(), [viewFrom, viewTo]);

  const toggle = (seq: number): void =>
    props.onOpenChange(open.includes(seq) ? open.filter((other) => other !== seq) : [...open, seq]);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const row = rows.at(selectedIndex);
    if (key === 'ArrowLeft' && row?.isNested && row.parent) onSelect(row.parent.seq);
    else if (row?.folded && key === (open.includes(row.seq) ? 'ArrowLeft' : 'ArrowRight')) toggle(row.seq);
  };

  const drawRow = (index: number): ReactNode => {
    const row = rows.at(index);
    if (!row) return <span className="ml-7 h-2 w-1/4 rounded-full bg-hover" />;
    const isAhead = playhead !== undefined && row.seq > playhead.seq;
    const shown = asOf(row, playhead);
    const isMarked = wantsMarks && marks?.seqs.includes(row.seq);
    return (
      <span
        data-ahead={isAhead || undefined}
        className={clsx(
          'flex h-full min-w-0 flex-1 items-center gap-2 pl-2 data-ahead:grayscale data-ahead:**:font-normal data-ahead:**:text-faint',
          isMarked && 'shadow-[inset_3px_0_var(--warn)]',
          index !== selectedIndex &&
            (isMarked ? 'bg-warn-soft/60' : !isAhead && shown.severity === 'error' && 'bg-bad-soft/50'),
        )}
      >
        {isMarked && <span className="sr-only">Match:</span>}
        {placedLinks.length > 0 && <LinkGutter links={placedLinks} row={row} />}
        <RowView
          row={shown}
          scale={scale ?? [0, 0]}
          latest={playhead?.at ?? props.lastEventAt}
          showsPlayhead={playhead !== undefined}
          isOpen={open.includes(row.seq)}
          onToggle={() => toggle(row.seq)}
          term={soughtText(filter.terms)}
          notes={props.checks && notes}
          arrivals={links.filter(({ to }) => to === row.seq)}
        />
      </span>
    );
  };

  const body = (): ReactNode => {
    if (rows.error) return <ProblemView problem={rows.error} className="m-3" />;
    if (!window) return <Loading />;
    if (window.total === 0 && window.progress < 1) return <Loading>Searching…</Loading>;
    if (window.total === 0 && query.filter)
      return (
        <Empty icon={SearchX} title="Nothing matches">
          Take a term out of the filter, or clear it.
        </Empty>
      );
    if (window.total === 0)
      return (
        <Empty icon={ListTree} title="No messages yet">
          They appear here as they are sent.
        </Empty>
      );
    return (
      <VirtualList
        key={rows.list}
        label="Messages"
        count={window.total}
        rowHeight={ROW_HEIGHT}
        selected={selectedIndex}
        follow={follows}
        onRange={rows.onRange}
        onSelect={selectIndex}
        onOpen={(index) => rows.at(index)?.folded && toggle(rows.at(index)?.seq ?? 0)}
        onHover={(index) => {
          const row = index === undefined ? undefined : rows.at(index);
          props.onHover?.(row && spanOfRow(row, props.lastEventAt));
        }}
        onKeyDown={onKeyDown}
        className="flex-1 text-sm tabular-nums [scrollbar-gutter:stable]"
      >
        {drawRow}
      </VirtualList>
    );
  };

  const found = wantsMarks ? marks : window;
  return (
    <div data-linked={links.length > 0 || undefined} className="@container flex min-h-0 flex-1 flex-col">
      <FilterStatus filter={filter}>
        {found && (wantsMarks || !rows.isStale) ? plural(found.matches, 'match', 'matches') : 'Searching…'}
        {found?.progress === 1 &&
          props.rowCount !== undefined &&
          ` (${plural(props.rowCount, 'row')} unfiltered)`}
        {found && found.progress < 1 && ` in the first ${formatCount(Math.floor(found.progress * 100))}%`}
      </FilterStatus>
      <WaterfallHead
        columns={SORT_KEYS.filter((key) => key !== 'tokens' || props.checks)}
        sort={sort}
        onSort={props.onSort}
        hasGutter={placedLinks.length > 0}
        offsets={scale && [scale[0] - props.startedAt, scale[1] - props.startedAt]}
      />
      {body()}
    </div>
  );
}
