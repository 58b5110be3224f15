import clsx from 'clsx';
import { Equal, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IconButton } from '@/components/ui/button';
import { Toolbar } from '@/components/ui/layout';
import { Loading, ProblemView } from '@/components/ui/states';
import { VirtualList } from '@/components/ui/virtual-list';
import { formatCount } from '@/lib/format';
import type { Difference, DiffRow } from '@/lib/results/compare';
import type { CallRef } from '@/lib/results/stored-answers';

const ROW_LOOKS: Record<DiffRow['kind'], { sign: string; className: string }> = {
  same: { sign: ' ', className: 'text-muted' },
  removed: { sign: '−', className: 'bg-bad-soft text-bad' },
  added: { sign: '+', className: 'bg-good-soft text-good' },
  gap: { sign: '⋯', className: 'bg-sunken text-faint' },
};

function Changes({
  title,
  difference,
  className,
}: {
  title: string;
  difference: Difference;
  className: string;
}): ReactNode {
  const { rows, added, removed, isCut } = difference;
  return (
    <div className={clsx('flex min-h-0 flex-col', className)}>
      <p className="flex h-8 shrink-0 items-center gap-2 px-3 text-xs text-muted tabular-nums">
        <span className="caption">{title}</span>
        {rows.length === 0 ? (
          <>
            <Equal size={12} aria-hidden /> the same
          </>
        ) : (
          <>
            <span className="text-good">+{formatCount(added)}</span>
            <span className="text-bad">−{formatCount(removed)}</span>
            {isCut && `The first ${formatCount(rows.length)} lines are shown.`}
          </>
        )}
      </p>
      {rows.length > 0 && (
        <VirtualList
          label={`Changes in the ${title.toLowerCase()}`}
          count={rows.length}
          rowHeight={18}
          wide
          className="pb-2 font-mono text-xs whitespace-pre"
        >
          {(index) => {
            const { kind = 'same', text } = rows[index] ?? {};
            return (
              <span className={clsx('flex-1 px-3 leading-4.5', ROW_LOOKS[kind].className)}>
                {ROW_LOOKS[kind].sign} {text}
              </span>
            );
          }}
        </VirtualList>
      )}
    </div>
  );
}

interface ComparisonProps {
  before: CallRef;
  after: CallRef;
  onClose: () => void;
}

/** What changed between two calls, in their arguments and in their answers. */
export function Comparison({ before, after, onClose }: ComparisonProps): ReactNode {
  const { data, error } = useApi('results.compare', { before, after });
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Toolbar className="pr-1.5">
        <h3 className="mr-auto truncate text-sm">
          From <span className="text-bad">− the other call</span> to{' '}
          <span className="text-good">+ this result</span>
        </h3>
        <IconButton icon={X} label="Close the comparison" onClick={onClose} />
      </Toolbar>
      {error && <ProblemView problem={error} className="m-3" />}
      {!data && !error && <Loading>Comparing…</Loading>}
      {data && (
        <>
          <Changes title="Arguments" difference={data.args} className="max-h-1/3 shrink-0 border-b" />
          <Changes title="Result" difference={data.answer} className="flex-1" />
          {data.hasMasked && (
            <p className="border-t px-3 py-1 text-xs text-muted">Masked credentials were not compared.</p>
          )}
        </>
      )}
    </div>
  );
}
