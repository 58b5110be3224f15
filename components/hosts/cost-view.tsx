import { Coins } from 'lucide-react';
import type { ReactNode } from 'react';
import { accuracyOf, formatShare } from '@/lib/cost/wording';
import { formatCount } from '@/lib/format';
import { HOST_LABELS, LOWER_BOUND_NOTE } from '@/lib/hosts/model';
import type { HostTotal } from '@/lib/hosts/totals';
import { useApi } from '../api/hooks';
import { ShareBar } from '../ui/bars';
import { Card } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { ListToolsButton } from './list-tools-button';
import { Sheet } from './parts';

const CELL = 'px-4 py-1.5 text-right';

function Total({ total }: { total: HostTotal }): ReactNode {
  const { host, tokens, contextWindow, model, loading, servers, unlisted } = total;
  return (
    <Card role="region" aria-label={HOST_LABELS[host]}>
      <div className="flex items-start justify-between gap-6 p-4">
        <div>
          <h2 className="font-semibold">{HOST_LABELS[host]}</h2>
          <p className="text-sm text-muted">{loading}</p>
        </div>
        {servers.length > 0 && (
          <div className="shrink-0 text-right tabular-nums">
            <p className="text-lg font-semibold">at least {formatCount(tokens.total)} tokens</p>
            <p className="text-xs text-faint">
              {formatShare(tokens.total / contextWindow)} of the window of {model}, before the first prompt
            </p>
          </div>
        )}
      </div>
      <table className="w-full table-fixed text-sm tabular-nums">
        <thead className="caption border-t">
          <tr>
            <th className="w-1/3 px-4 py-1.5 text-left font-medium">Server</th>
            {['Tools', 'Hidden', 'At the start', 'On demand'].map((title) => (
              <th key={title} className={`${CELL} font-medium`}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {servers.map(({ id, name, toolCount, hiddenCount, atStart, onDemand, isByName }) => (
            <tr key={id} className="border-t">
              <th scope="row" className="px-4 py-1.5 text-left font-medium wrap-anywhere">
                {name}
                {isByName && (
                  <span className="block text-xs font-normal text-faint">
                    listed by another server of this name
                  </span>
                )}
              </th>
              <td className={CELL}>{formatCount(toolCount)}</td>
              <td className={CELL}>{formatCount(hiddenCount)}</td>
              <td className={CELL}>
                <span className="flex items-center justify-end gap-2">
                  {formatCount(atStart)}
                  <ShareBar share={atStart / (tokens.total || 1)} className="w-12" />
                </span>
              </td>
              <td className={CELL}>{formatCount(onDemand)}</td>
            </tr>
          ))}
          {unlisted.map(({ id, name }) => (
            <tr key={id} className="border-t">
              <th scope="row" className="px-4 py-1.5 text-left font-normal wrap-anywhere">
                {name} <span className="text-xs text-faint">not counted yet</span>
              </th>
              <td colSpan={4} className={CELL}>
                <ListToolsButton serverId={id} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {tokens.preamble > 0 && (
        <p className="border-t px-4 py-1.5 text-xs text-faint">
          The total includes {formatCount(tokens.preamble)} tokens that the model adds for having tools at
          all. {accuracyOf({ model, isExact: false })}
        </p>
      )}
    </Card>
  );
}

export function CostView({ headless }: { headless: boolean }): ReactNode {
  const { data: totals, error } = useApi(
    'hosts.totals',
    { headless },
    { topics: ['hosts', 'traces'], keepPrevious: true },
  );
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!totals) return <Loading>Counting…</Loading>;
  if (totals.length === 0)
    return (
      <Empty icon={Coins} title="Nothing to total">
        Claude Code, Codex and Cursor have no active server in this folder.
      </Empty>
    );
  return (
    <Sheet label="Total cost">
      <p className="text-sm text-muted">
        Each host's active servers, less their hidden tools. {LOWER_BOUND_NOTE}
      </p>
      {totals.map((total) => (
        <Total key={total.host} total={total} />
      ))}
    </Sheet>
  );
}
