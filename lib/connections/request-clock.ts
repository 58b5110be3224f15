import type { Problem } from '../errors';
import { formatDuration } from '../format';

export interface Patience {
  /** For an answer or progress. Zero waits for ever. */
  timeoutMs: number;
  maxTimeoutMs: number;
  /** While this holds, no request times out. */
  isWaitingForUser: () => boolean;
}

export interface RequestClock {
  extend: () => void;
  stop: () => void;
}

export function startRequestClock(
  { timeoutMs, maxTimeoutMs, isWaitingForUser }: Patience,
  onTimeout: (problem: Problem) => void,
): RequestClock {
  const start = (ms: number, cause: string, setting: string): NodeJS.Timeout => {
    const timer = setTimeout(() => {
      if (isWaitingForUser()) return void timer.refresh();
      onTimeout({
        code: 'timeout',
        message: `${cause} ${formatDuration(ms)}.`,
        hint: `The outcome is unknown: the server may still do the work. To wait longer, raise its ${setting}.`,
      });
    }, ms);
    return timer;
  };
  let timers =
    timeoutMs === 0
      ? []
      : [
          start(timeoutMs, 'The server gave no answer within', 'timeout (--timeout)'),
          start(
            maxTimeoutMs,
            'The call was still running at its overall limit of',
            'overall limit (--max-timeout)',
          ),
        ];
  return {
    extend: () => timers[0]?.refresh(),
    stop() {
      timers.forEach(clearTimeout);
      timers = [];
    },
  };
}
