import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { conversationCost, formatDollars } from '@/lib/cost/money';
import type { CostView } from '@/lib/cost/stored/workspace';
import { accuracyOf, breakdownOf, formatChange, formatShare } from '@/lib/cost/wording';
import { formatCount, plural } from '@/lib/format';
import { Badge } from '../ui/badge';
import { ShareBar } from '../ui/bars';
import { PricesDialog } from './prices-dialog';
import type { Setting } from './use-setting';

interface FigureProps {
  label: string;
  value: string;
  beside?: ReactNode;
  children: ReactNode;
}

function Figure({ label, value, beside, children }: FigureProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex min-w-0 flex-col">
      <span className="caption">{label}</span>
      <span className="flex items-center gap-2">
        <output className="text-2xl font-semibold tracking-tight tabular-nums">{value}</output>
        {beside}
      </span>
      <span className="text-xs text-muted">{children}</span>
    </div>
  );
}

function Change({ by }: { by: number }): ReactNode {
  return by !== 0 && <Badge tone={by < 0 ? 'good' : 'warn'}>{formatChange(by)}</Badge>;
}

export function Headline({
  view,
  setting,
  isStale,
}: {
  view: CostView;
  setting: Setting;
  isStale: boolean;
}): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { tokens, asListed, contextWindow } = view;
  const { requests, prices } = setting.assumptions;
  const { uncached, cached } = conversationCost(tokens.total, requests, prices);
  const share = tokens.total / contextWindow;
  return (
    <section aria-label="Totals" aria-busy={isStale} className="shrink-0 border-b px-4 py-3">
      <div className={clsx('flex gap-x-8 transition-opacity', isStale && 'opacity-60 delay-150')}>
        <Figure
          label="Tokens at the start"
          value={formatCount(tokens.total)}
          beside={<Change by={tokens.total - asListed.total} />}
        >
          {breakdownOf(view)}
        </Figure>
        {asListed.onDemand > 0 && (
          <Figure
            label="On demand"
            value={formatCount(tokens.onDemand)}
            beside={<Change by={tokens.onDemand - asListed.onDemand} />}
          >
            more, if every tool is loaded
          </Figure>
        )}
        <Figure
          label="Context window"
          value={formatShare(share)}
          beside={<ShareBar share={share} className="w-20" />}
        >
          of {plural(contextWindow, 'token')}
        </Figure>
        <Figure label="A conversation" value={formatDollars(uncached)}>
          {plural(requests, 'request')} ·{' '}
          <button type="button" className="link" onClick={() => setEditing(true)}>
            Set prices
          </button>
        </Figure>
        <Figure label="With caching" value={formatDollars(cached)}>
          written once, then read
        </Figure>
      </div>
      <p className="mt-1.5 text-xs text-faint">{accuracyOf(view)}</p>
      {isEditing && <PricesDialog setting={setting} onClose={() => setEditing(false)} />}
    </section>
  );
}
