import { LoupeError } from '../errors';
import { formatBytes, formatCount, plural } from '../format';

export interface ScriptLimits {
  /** From the script's start, tool calls included. Time spent waiting for the user does not count. */
  seconds: number;
  memoryMb: number;
  calls: number;
  /** Logs and the return value together. */
  outputBytes: number;
}

export type LimitName = keyof ScriptLimits;

export const MAX_SCRIPT_BYTES = 1_000_000;
/** Each run has a thread and a memory limit of its own. */
export const MAX_RUNS_AT_ONCE = 8;

export const LIMITS: Record<LimitName, { label: string; usual: number; least: number; most: number }> = {
  seconds: { label: 'Time (seconds)', usual: 30, least: 0.1, most: 3600 },
  memoryMb: { label: 'Memory (MB)', usual: 128, least: 16, most: 2048 },
  calls: { label: 'Tool calls', usual: 1000, least: 0, most: 100_000 },
  outputBytes: { label: 'Output (bytes)', usual: 100_000, least: 1, most: 10_000_000 },
};

export const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];

/** The usual limits, with those that were asked for in their place. */
export function limitsFrom(asked: Partial<ScriptLimits> = {}): ScriptLimits {
  const read = (name: LimitName): number => {
    const { label, usual, least, most } = LIMITS[name];
    const value = asked[name] ?? usual;
    if (value >= least && value <= most) return name === 'seconds' ? value : Math.floor(value);
    throw new LoupeError(
      'usage',
      `The limit "${label}" cannot be ${value}.`,
      `Choose a number from ${least} to ${formatCount(most)}.`,
    );
  };
  return {
    seconds: read('seconds'),
    memoryMb: read('memoryMb'),
    calls: read('calls'),
    outputBytes: read('outputBytes'),
  };
}

export function describeLimit(name: LimitName, limits: ScriptLimits): string {
  const phrases: Record<LimitName, string> = {
    seconds: `time limit of ${limits.seconds} s`,
    memoryMb: `memory limit of ${limits.memoryMb} MB`,
    calls: `limit of ${plural(limits.calls, 'tool call')}`,
    outputBytes: `output limit of ${formatBytes(limits.outputBytes)}`,
  };
  return phrases[name];
}
