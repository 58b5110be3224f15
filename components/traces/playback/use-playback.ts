import { useEffect, useEffectEvent, useState } from 'react';
import type { LoupeError } from '@/lib/errors';
import type { Moment } from '@/lib/traces/playback/moment';
import { LONGEST_PAUSE_MS, lengthOfTrace } from '@/lib/traces/wording';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi } from '../../api/hooks';
import { setUrlParams } from '../../ui/use-url-state';

const TICK_MS = 50;

type When = { seq: number } | { offset: number };

export interface Playback {
  isOn: boolean;
  isPlaying: boolean;
  moment?: Moment;
  error: LoupeError | null;
  /** The playhead, as an event and as milliseconds from the start. */
  seq: number;
  offset: number;
  speed: number;
  setSpeed: (speed: number) => void;
  skipsPauses: boolean;
  setSkipsPauses: (skips: boolean) => void;
  seek: (when: When) => void;
  step: (events: number) => void;
  playOrPause: () => void;
  close: () => void;
}

function startingPoint(): When | undefined {
  const seq = new URLSearchParams(location.search).get('play') ?? '';
  return /^\d+$/.test(seq) ? { seq: Number(seq) } : undefined;
}

export function usePlayback(trace: TraceRow): Playback {
  const [when, setWhen] = useState(startingPoint);
  /** Set while the playhead is between events. */
  const [clock, setClock] = useState<number>();
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [skipsPauses, setSkipsPauses] = useState(true);
  const input = when && { traceId: trace.id, when };
  const query = useApi('traces.moment', input, { topics: ['traces'], keepPrevious: true, gcTime: 0 });
  const moment = when && query.data;
  const length = lengthOfTrace(trace);
  const offset = clock ?? (moment ? moment.at - trace.startedAt : 0);
  const seq = when && 'seq' in when ? when.seq : (moment?.seq ?? 0);

  const tick = useEffectEvent((elapsed: number): void => {
    const isCurrent = moment !== undefined && !query.isPlaceholderData;
    if (!isCurrent && clock === undefined) return;
    const nextOffset = isCurrent && moment.nextAt !== undefined ? moment.nextAt - trace.startedAt : undefined;
    const soonest = skipsPauses && nextOffset !== undefined ? nextOffset - LONGEST_PAUSE_MS * speed : 0;
    const reached = Math.min(length, Math.max(offset + elapsed * speed, soonest));
    setClock(reached);
    // The server is asked only when an event has passed, and one question at a time.
    if (nextOffset !== undefined && reached >= nextOffset)
      setWhen(reached === length ? { seq: trace.eventCount } : { offset: reached });
    if (isCurrent && nextOffset === undefined) setPlaying(false);
  });
  useEffect(() => {
    if (!isPlaying) return;
    let last = performance.now();
    const timer = setInterval(() => {
      tick(performance.now() - last);
      last = performance.now();
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [isPlaying]);

  const pausedAt = isPlaying ? undefined : moment?.seq;
  useEffect(() => {
    if (pausedAt !== undefined) setUrlParams({ play: pausedAt });
  }, [pausedAt]);

  const seek = (target: When): void => {
    setWhen(target);
    setClock('offset' in target ? target.offset : undefined);
  };
  return {
    isOn: when !== undefined,
    isPlaying,
    moment,
    error: query.error,
    seq,
    offset,
    speed,
    setSpeed,
    skipsPauses,
    setSkipsPauses,
    seek,
    step(events) {
      setPlaying(false);
      seek({ seq: Math.min(trace.eventCount, Math.max(0, seq + events)) });
    },
    playOrPause() {
      if (!isPlaying && (!when || seq >= trace.eventCount)) seek({ seq: 0 });
      setPlaying(!isPlaying);
    },
    close() {
      setPlaying(false);
      setWhen(undefined);
      setUrlParams({ play: undefined });
    },
  };
}
