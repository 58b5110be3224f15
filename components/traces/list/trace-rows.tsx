import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ApiOutput } from '@/lib/api';
import { formatBytes, formatCount, formatDateTime, formatDuration } from '@/lib/format';
import { lengthOfTrace, SOURCE_LABELS } from '@/lib/traces/wording';
import { Badge } from '../../ui/badge';
import { Highlight } from '../../ui/highlight';
import { tracePath } from '../paths';
import { DeleteButton, StarButton, StateBadge } from '../trace-controls';

export type ListedTrace = ApiOutput<'traces.list'>['traces'][number];

export const TRACE_ROW_HEIGHT = 34;

const COLUMNS: Array<[title: string, className: string, (trace: ListedTrace) => ReactNode]> = [
  ['Source', 'w-20', (trace) => SOURCE_LABELS[trace.source]],
  ['Revision', 'hidden w-20 xl:block', (trace) => trace.protocolVersion],
  ['Started', 'w-34', (trace) => formatDateTime(trace.startedAt)],
  ['Length', 'w-20 text-right', (trace) => formatDuration(lengthOfTrace(trace))],
  ['Calls', 'w-16 text-right', (trace) => formatCount(trace.callCount)],
  [
    'Errors',
    'w-14 text-right',
    ({ errorCount }) => errorCount > 0 && <Badge tone="bad">{formatCount(errorCount)}</Badge>,
  ],
  ['Events', 'w-18 text-right', (trace) => formatCount(trace.eventCount)],
  ['Size', 'w-18 text-right', (trace) => formatBytes(trace.bytes)],
];

export function TraceHead(): ReactNode {
  return (
    <div
      aria-hidden
      className="flex h-7 shrink-0 items-center gap-3 overflow-hidden border-b px-11 text-xs font-medium text-faint [scrollbar-gutter:stable]"
    >
      <span className="flex-1">Name</span>
      {COLUMNS.map(([title, className]) => (
        <span key={title} className={className}>
          {title}
        </span>
      ))}
    </div>
  );
}

export function TraceLine({ trace, term }: { trace: ListedTrace; term?: string }): ReactNode {
  return (
    <div className="flex h-full min-w-0 flex-1 items-center gap-2.5 border-b px-2 text-sm hover:bg-hover">
      <StarButton trace={trace} />
      <Link
        href={tracePath(trace.id)}
        prefetch={false}
        className="flex h-full min-w-0 flex-1 items-center gap-3"
      >
        <span className="flex min-w-0 flex-1 items-center gap-2">
          <span className="truncate font-medium">
            <Highlight text={trace.name} term={term} />
          </span>
          {trace.name !== trace.serverName && <span className="truncate text-faint">{trace.serverName}</span>}
          <StateBadge trace={trace} />
        </span>
        {COLUMNS.map(([title, className, cell]) => (
          <span key={title} className={clsx('shrink-0 truncate text-muted tabular-nums', className)}>
            {cell(trace) && <span className="sr-only">{title} </span>}
            {cell(trace)}
          </span>
        ))}
      </Link>
      <DeleteButton trace={trace} />
    </div>
  );
}
