import clsx from 'clsx';
import { memo, type PointerEvent, type ReactNode, useState } from 'react';
import type { TimeRange } from '@/lib/traces/filter/explain';
import type { TraceOverview } from '@/lib/traces/waterfall/overview';
import { formatOffset } from '@/lib/traces/waterfall/row';
import { lengthOfTrace } from '@/lib/traces/wording';
import { lanesOf, percentOf, placeOn, type Span } from './waterfall/scale';

const LANES = 4;
const LANE_HEIGHT = 6;
const MAX_TICKS = 10;
/** A press that moves less than this share of the strip is a click. */
const CLICK_SHARE = 0.004;

const STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500]
  .concat([1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000))
  .concat([1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440].map((minutes) => minutes * 60_000));

function ticksOf(length: number): number[] {
  const step = STEPS_MS.find((ms) => length / ms <= MAX_TICKS) ?? length / MAX_TICKS;
  return Array.from({ length: Math.max(1, Math.ceil(length / step - 0.4)) }, (_, index) => index * step);
}

/** The part that does not move with the pointer: how busy each moment was, the calls and the failures. */
const Traffic = memo(function Traffic({
  overview: { trace, buckets, spans },
}: {
  overview: TraceOverview;
}): ReactNode {
  const scale: Span = [trace.startedAt, trace.lastEventAt];
  const busiest = Math.max(1, ...buckets.map(({ events }) => events));
  const lanes = lanesOf(
    spans.map(({ from, to }) => [from, to]),
    LANES,
  );
  const length = lengthOfTrace(trace);
  return (
    <>
      {ticksOf(length).map((offset) => (
        <span
          key={offset}
          className="absolute inset-y-0 border-l pt-0.5 pl-1 text-[10.5px] leading-3.5 text-muted tabular-nums"
          style={{ left: percentOf(offset, [0, length]) }}
        >
          {formatOffset(offset).replace(/\.000$/, '')}
        </span>
      ))}
      <span
        className={clsx(
          'absolute inset-x-0 bottom-0 flex items-end gap-px',
          spans.length > 0 ? 'h-4' : 'h-9',
        )}
      >
        {buckets.map(({ events, hasFailure }, index) => (
          <span
            key={index}
            className={clsx('flex-1 rounded-t-[1px]', hasFailure ? 'bg-bad' : 'bg-accent/35')}
            style={{ height: `${events === 0 ? 0 : 15 + 85 * Math.sqrt(events / busiest)}%` }}
          />
        ))}
      </span>
      {spans.map(({ seq, from, to, failed, isWork }, index) => (
        <span
          key={seq}
          className={clsx(
            'absolute h-1 min-w-0.75 rounded-full',
            failed && 'z-1 bg-bad',
            !failed && (isWork ? 'bg-accent' : 'bg-faint/40'),
          )}
          style={{ ...placeOn(scale, [from, to]), top: 19 + (lanes[index] ?? 0) * LANE_HEIGHT }}
        />
      ))}
    </>
  );
});

interface TimeStripProps {
  overview: TraceOverview;
  range?: TimeRange;
  /** The rows in view, and the row under the pointer or else the selected one. */
  view?: Span;
  lit?: Span;
  playhead?: number;
  /** Without it, a drag scrubs. */
  onRange?: (range: TimeRange) => void;
  onJump: (offset: number) => void;
}

/** For the pointer. By keyboard, the filter's `at` terms and the playback slider do the same. */
export function TimeStrip({
  overview,
  range,
  view,
  lit,
  playhead,
  onRange,
  onJump,
}: TimeStripProps): ReactNode {
  const { startedAt, lastEventAt } = overview.trace;
  const scale: Span = [startedAt, lastEventAt];
  const length = lastEventAt - startedAt;
  const [pointer, setPointer] = useState<{ at: number; pressedAt?: number }>();
  const offsetOf = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.min(1, Math.max(0, (clientX - left) / width)) * length;
  };
  const { at = 0, pressedAt = at } = pointer ?? {};
  const isDrag = onRange !== undefined && Math.abs(at - pressedAt) > length * CLICK_SHARE;
  const dragged: TimeRange = [Math.min(at, pressedAt), Math.max(at, pressedAt)];
  const shown = isDrag ? dragged : range;

  return (
    <div className="shrink-0 border-b bg-sunken px-3">
      <div
        role="img"
        aria-label="Time strip"
        title={onRange && 'Click to jump, or drag to narrow the list'}
        className="relative h-15 cursor-crosshair touch-none select-none"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setPointer({ at: offsetOf(event), pressedAt: offsetOf(event) });
        }}
        onPointerMove={(event) => {
          setPointer({ ...pointer, at: offsetOf(event) });
          if (!onRange && pointer?.pressedAt !== undefined) onJump(offsetOf(event));
        }}
        onPointerUp={(event) => {
          if (isDrag) onRange(dragged);
          else if (pointer?.pressedAt !== undefined) onJump(offsetOf(event));
          setPointer(undefined);
        }}
        onPointerLeave={() => setPointer(undefined)}
      >
        {lit && <span className="absolute inset-y-0 min-w-0.75 bg-accent/15" style={placeOn(scale, lit)} />}
        <Traffic overview={overview} />
        {view && (
          <span className="absolute -bottom-px h-0.5 min-w-1 bg-ink/60" style={placeOn(scale, view)} />
        )}
        {shown && (
          <>
            <span
              className="absolute inset-y-0 z-2 border-r border-accent bg-line-strong/40"
              style={placeOn([0, length], [0, shown[0]])}
            />
            <span
              className="absolute inset-y-0 z-2 border-l border-accent bg-line-strong/40"
              style={placeOn([0, length], [shown[1], length])}
            />
          </>
        )}
        {playhead !== undefined && (
          <span
            className="absolute inset-y-0 z-2 w-0.5 bg-accent"
            style={{ left: percentOf(playhead, [0, length]) }}
          />
        )}
        {pointer && (
          <span
            className="absolute inset-y-0 z-3 w-px bg-ink/50"
            style={{ left: percentOf(at, [0, length]) }}
          >
            <span
              className={clsx(
                'absolute top-0.5 rounded-sm bg-ink px-1 text-[10.5px] leading-3.5 text-surface tabular-nums',
                at > length / 2 ? 'right-1' : 'left-1',
              )}
            >
              {formatOffset(at)}
            </span>
          </span>
        )}
      </div>
    </div>
  );
}
