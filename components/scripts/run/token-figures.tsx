import type { ReactNode } from 'react';
import { MODELS } from '@/lib/cost/models';
import { accuracyOf } from '@/lib/cost/wording';
import { formatCount } from '@/lib/format';
import { describeSeen, type RunTokens, seenShare } from '@/lib/scripts/report';
import { Badge } from '../../ui/badge';

interface FigureProps {
  label: string;
  value: number;
  note: string;
  children?: ReactNode;
}

function Figure({ label, value, note, children }: FigureProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex min-w-0 flex-col">
      <span className="caption">{label}</span>
      <span className="flex items-center gap-2">
        <span className="text-lg font-semibold tabular-nums">{formatCount(value)}</span> {children}
      </span>
      <span className="text-xs text-muted">{note}</span>
    </div>
  );
}

/** What the run kept from a model, against calling the same tools directly. */
export function TokenFigures({ tokens }: { tokens: RunTokens }): ReactNode {
  const { direct, kept, seen, model } = tokens;
  const share = seenShare(tokens);
  return (
    <section aria-label="Tokens" className="shrink-0 border-b px-3 py-2">
      <div className="flex gap-x-10">
        <Figure label="A model would see" value={seen} note={describeSeen(tokens)}>
          {share && <Badge tone={seen < direct ? 'good' : 'warn'}>{share} of direct calls</Badge>}
        </Figure>
        <Figure label="Stayed in the runtime" value={kept} note="never read or written" />
        <Figure label="Direct calls" value={direct} note="every argument and result" />
      </div>
      <p className="mt-1 text-xs text-faint">
        Tokens for {MODELS[model].label}. {accuracyOf({ model, isExact: false })}
      </p>
    </section>
  );
}
