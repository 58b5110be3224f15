import type { ReactNode } from 'react';
import { formatBytes, formatCount, formatDateTime, formatDuration } from '@/lib/format';
import type { RowDetails } from '@/lib/traces/waterfall/details';
import { durationOf, formatOffset } from '@/lib/traces/waterfall/row';
import { tokenCaveat } from '@/lib/traces/wording';
import { Facts } from '../../ui/layout';
import { RowIcon } from '../waterfall/row-view';
import { placeOn, type Span } from '../waterfall/scale';

interface TimingViewProps {
  details: RowDetails;
  startedAt: number;
  tokens?: number;
  onSelect: (seq: number) => void;
}

export function TimingView({
  details: { row, steps },
  startedAt,
  tokens,
  onSelect,
}: TimingViewProps): ReactNode {
  const { call } = row;
  const duration = call && durationOf(call);
  const scale: Span = [row.at, Math.max(call?.endedAt ?? 0, steps.at(-1)?.at ?? 0)];
  const firstReply = steps.find(({ direction }) => direction !== null && direction !== row.direction);
  return (
    <div
      role="group"
      aria-label="Timing"
      tabIndex={0}
      className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto p-3"
    >
      <Facts
        rows={[
          ['Event', formatCount(row.seq)],
          ['Time', `${formatDateTime(row.at)}, ${formatOffset(row.at - startedAt)} into the trace`],
          ['First reply', firstReply && formatDuration(firstReply.at - row.at)],
          ['Duration', duration !== undefined && formatDuration(duration)],
          [call ? 'Request' : 'Size', formatBytes(row.bytes)],
          ['Response', call?.responseBytes != null && formatBytes(call.responseBytes)],
          ['Rounds', (call?.rounds ?? 0) > 1 && call?.rounds],
          ['Task', call?.taskId],
          ['Tokens', tokens !== undefined && `About ${formatCount(tokens)}`],
        ]}
      />
      {tokens !== undefined && <p className="text-xs text-faint">{tokenCaveat()}</p>}
      {steps.length > 0 && (
        <ol aria-label="Steps" className="text-sm">
          {steps.map((step, index) => (
            <li key={step.seq}>
              <button
                type="button"
                onClick={() => onSelect(step.seq)}
                className="flex h-6 w-full cursor-pointer items-center gap-2 rounded-sm px-1 text-left hover:bg-hover"
              >
                <RowIcon row={step} />
                <span className="w-28 truncate">{step.title}</span>
                <span aria-hidden className="relative h-2 flex-1 rounded-xs bg-sunken">
                  <span
                    className="absolute inset-y-0 min-w-0.5 rounded-xs bg-accent"
                    style={placeOn(scale, [steps[index - 1]?.at ?? row.at, step.at])}
                  />
                </span>
                <span className="w-20 text-right text-xs text-muted tabular-nums">
                  +{formatDuration(step.at - row.at)}
                </span>
              </button>
            </li>
          ))}
        </ol>
      )}
      {row.folded > steps.length && (
        <p className="text-xs text-faint">
          Unfold the call in the list to see all {formatCount(row.folded)} events.
        </p>
      )}
    </div>
  );
}
