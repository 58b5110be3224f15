import type { ReactNode } from 'react';
import { formatCount, formatDuration } from '@/lib/format';
import { describeBoth, type StepReport, type StepStatus } from '@/lib/replay/report';
import { Badge, type Tone } from '../ui/badge';

const TONES: Record<StepStatus, Tone> = {
  same: 'good',
  changed: 'warn',
  failed: 'bad',
  unknown: 'info',
  skipped: 'neutral',
};

export function StatusBadge({ status }: { status: StepStatus }): ReactNode {
  return (
    <Badge tone={TONES[status]} className="w-16 justify-center">
      {status}
    </Badge>
  );
}

export function Figures({ latencyMs, tokens }: Pick<StepReport, 'latencyMs' | 'tokens'>): ReactNode {
  if (tokens.after === undefined) return null;
  return (
    <span className="truncate text-xs text-faint tabular-nums">
      Latency {describeBoth(latencyMs, formatDuration)} · Estimated tokens {describeBoth(tokens, formatCount)}
    </span>
  );
}
