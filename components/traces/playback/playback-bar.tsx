import { Pause, Play, StepBack, StepForward, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/format';
import { formatOffset } from '@/lib/traces/waterfall/row';
import { lengthOfTrace } from '@/lib/traces/wording';
import type { TraceRow } from '@/prisma-free-db/traces';
import { Button, IconButton } from '../../ui/button';
import { Checkbox, Select } from '../../ui/input';
import { Toolbar } from '../../ui/layout';
import { useShortcut } from '../../ui/use-shortcut';
import type { Playback } from './use-playback';

const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100];

export function PlaybackBar({ trace, playback }: { trace: TraceRow; playback: Playback }): ReactNode {
  const { isPlaying, seq, offset, step } = playback;
  useShortcut(',', () => step(-1));
  useShortcut('.', () => step(1));
  useShortcut('escape', playback.close);
  const position = `Event ${formatCount(seq)} of ${formatCount(trace.eventCount)}`;
  return (
    <Toolbar role="group" aria-label="Playback" className="bg-surface">
      <IconButton icon={StepBack} label="Step back" aria-keyshortcuts="," onClick={() => step(-1)} />
      <Button
        variant="primary"
        size="sm"
        icon={isPlaying ? Pause : Play}
        title="Play or pause (P)"
        className="w-17"
        onClick={playback.playOrPause}
      >
        {isPlaying ? 'Pause' : 'Play'}
      </Button>
      <IconButton icon={StepForward} label="Step forward" aria-keyshortcuts="." onClick={() => step(1)} />
      <span className="text-sm whitespace-nowrap tabular-nums">
        {formatOffset(offset)} <span className="text-faint">/ {formatOffset(lengthOfTrace(trace))}</span>
      </span>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={position}
        min={0}
        max={trace.eventCount}
        value={seq}
        onChange={(event) => playback.seek({ seq: event.target.valueAsNumber })}
        className="mx-2 min-w-0 flex-1 accent-accent"
      />
      <span className="min-w-28 text-xs whitespace-nowrap text-muted tabular-nums">{position}</span>
      <Select
        aria-label="Speed"
        value={playback.speed}
        onChange={(event) => playback.setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </Select>
      <Checkbox
        checked={playback.skipsPauses}
        onChange={(event) => playback.setSkipsPauses(event.target.checked)}
      >
        Skip pauses
      </Checkbox>
      <IconButton icon={X} label="Leave playback" onClick={playback.close} />
    </Toolbar>
  );
}
