import clsx from 'clsx';
import {
  ArrowLeft,
  ArrowRight,
  ChevronDown,
  ChevronRight,
  Info,
  Repeat2,
  Terminal,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes, formatCount, formatDuration } from '@/lib/format';
import { isFailure } from '@/lib/traces/call-status';
import type { RowNote } from '@/lib/traces/trace-analysis.worker';
import { durationOf, type RowLink, sizeOf, type WaterfallRow } from '@/lib/traces/waterfall/row';
import type { CallRow } from '@/prisma-free-db/calls';
import { Badge } from '../../ui/badge';
import { Highlight } from '../../ui/highlight';
import { CallStatus } from '../call-status';
import { percentOf, placeOn, type Span, spanOfRow } from './scale';

/** The columns leave one by one as the pane narrows, and the size leaves sooner to make room for links. */
export const COLUMNS = {
  name: 'flex min-w-0 flex-1 items-center gap-1.5',
  status: 'w-25 shrink-0',
  duration: 'w-16 shrink-0 text-right',
  size: 'hidden w-15 shrink-0 text-right @2xl:block @max-5xl:in-data-linked:hidden!',
  tokens: 'hidden w-15 shrink-0 text-right @xl:block',
  bar: 'relative ml-2 hidden w-[20%] shrink-0 self-stretch @lg:block @5xl:w-[28%]',
};

/** An answer and two HTTP heads are not worth a badge. */
const USUAL_EVENTS = 3;

const SEVERITY_COLOURS = { error: 'text-bad', warning: 'text-warn' };

export function RowIcon({
  row: { kind, direction },
}: {
  row: Pick<WaterfallRow, 'kind' | 'direction'>;
}): ReactNode {
  const look = { size: 12, className: 'shrink-0 text-faint' };
  if (kind === 'stderr' || kind === 'stdout' || kind === 'exit') return <Terminal aria-hidden {...look} />;
  if (direction === null) return <Info aria-hidden {...look} />;
  if (direction === 'to-server') return <ArrowRight role="img" aria-label="To the server" {...look} />;
  return <ArrowLeft role="img" aria-label="To the client" {...look} />;
}

/** A row's name and what it says. */
export function RowName({
  row,
  term,
  children,
}: {
  row: WaterfallRow;
  term?: string;
  children?: ReactNode;
}): ReactNode {
  const colour = row.severity && SEVERITY_COLOURS[row.severity];
  return (
    <>
      <RowIcon row={row} />
      <span
        className={clsx(
          'max-w-[60%] shrink-0 truncate',
          row.call?.name && 'font-medium',
          colour ?? (!row.call && 'text-muted'),
        )}
      >
        <Highlight text={row.title} term={term} />
      </span>
      {row.parent && !row.isNested && <Badge className="max-w-32 overflow-hidden">{row.parent.title}</Badge>}
      {children}
      <span className="flex-1 truncate font-mono text-xs text-faint">
        <Highlight text={row.preview} term={term} />
      </span>
    </>
  );
}

function barColour({ call, severity }: WaterfallRow): string {
  if (call?.endedAt === null) return 'bg-info/50';
  if (severity === 'error' || (call && isFailure(call))) return 'bg-bad';
  return call?.name ? 'bg-accent' : 'bg-faint/60';
}

/** In a narrow column only its icon shows. */
function LinkBadge({ link: { label, tone } }: { link: RowLink }): ReactNode {
  const Icon = tone === 'warn' ? TriangleAlert : Repeat2;
  return (
    <Badge tone={tone} title={label} className="h-4 min-w-6 shrink! px-1">
      <Icon size={11} aria-hidden className="shrink-0" />
      <span className="truncate @max-[19rem]/name:sr-only">{label}</span>
    </Badge>
  );
}

interface RowViewProps {
  row: WaterfallRow;
  scale: Span;
  /** Where a call that is still running has got to. */
  latest: number;
  showsPlayhead: boolean;
  isOpen: boolean;
  onToggle: () => void;
  term?: string;
  /** Absent where tokens are not counted. */
  notes?: Map<number, RowNote>;
  arrivals: RowLink[];
}

/** Other events have none of these, and their text takes the room. */
function CallCells({ row, call, notes }: Pick<RowViewProps, 'row' | 'notes'> & { call: CallRow }): ReactNode {
  const duration = durationOf(call);
  const tokens = duration === undefined ? undefined : notes?.get(row.seq)?.tokens;
  return (
    <>
      <CallStatus call={call} className={clsx(COLUMNS.status, 'text-xs')} />
      <span className={clsx(COLUMNS.duration, 'text-xs text-muted')}>
        {duration !== undefined && formatDuration(duration)}
      </span>
      <span className={clsx(COLUMNS.size, 'text-xs text-muted')}>{formatBytes(sizeOf(row))}</span>
      {notes && (
        <span className={clsx(COLUMNS.tokens, 'text-xs text-muted')}>
          {tokens !== undefined && formatCount(tokens)}
        </span>
      )}
    </>
  );
}

export function RowView({
  row,
  scale,
  latest,
  showsPlayhead,
  isOpen,
  onToggle,
  term,
  notes,
  arrivals,
}: RowViewProps): ReactNode {
  const { call, folded } = row;
  const { violations = [] } = notes?.get(row.seq) ?? {};
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <span className={clsx(COLUMNS.name, arrivals.length > 0 && '@container/name')}>
        <span
          aria-hidden
          data-fold={folded > 0 || undefined}
          onClick={folded > 0 ? onToggle : undefined}
          className={clsx(
            'flex h-6 shrink-0 items-center text-faint hover:text-ink',
            row.isNested ? 'mr-3 ml-1.5 w-2.5 border-l' : 'w-3.5',
          )}
        >
          {folded > 0 && <Chevron size={13} />}
        </span>
        <RowName row={row} term={term}>
          {folded > USUAL_EVENTS && (
            <Badge title="Events that fold under this call" className="h-4 px-1">
              {formatCount(folded)}
              <span className="sr-only"> events, {isOpen ? 'unfolded' : 'folded'}</span>
            </Badge>
          )}
          {call?.taskId != null && (
            <Badge tone="info" className="h-4 px-1">
              task
            </Badge>
          )}
          {violations[0] && (
            <Badge tone="warn" title={violations[0].message} className="h-4 px-1">
              <TriangleAlert size={10} aria-hidden />
              {violations[0].rule}
            </Badge>
          )}
          {arrivals.slice(0, 2).map((link, index) => (
            <LinkBadge key={index} link={link} />
          ))}
        </RowName>
      </span>
      {call && <CallCells row={row} call={call} notes={notes} />}
      <span aria-hidden className={clsx(COLUMNS.bar, 'border-l')}>
        <span className="absolute inset-y-0 right-2 left-1.5">
          <span
            className={clsx(
              'absolute top-1/2 -translate-y-1/2 in-data-ahead:opacity-25',
              barColour(row),
              call ? 'h-2 min-w-0.75 rounded-xs' : 'h-1.25 min-w-1.25 rounded-full',
            )}
            style={placeOn(scale, spanOfRow(row, latest))}
          />
          {showsPlayhead && (
            <span className="absolute inset-y-0 w-px bg-accent" style={{ left: percentOf(latest, scale) }} />
          )}
        </span>
      </span>
    </>
  );
}
