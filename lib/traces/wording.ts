import type { TraceRow, TraceSource } from '@/prisma-free-db/traces';
import { DEFAULT_MODEL, MODELS } from '../cost/models';
import { accuracyOf } from '../cost/wording';
import { plural } from '../format';
import type { CheckReport } from './checks/rules';
import type { RunningCall } from './playback/moment';

// What the page and the terminal say in the same words.

export const SOURCE_LABELS: Record<TraceSource, string> = {
  dashboard: 'Dashboard',
  cli: 'CLI',
  recorder: 'Recorded',
  replay: 'Rerun',
  script: 'Script',
  gateway: 'Gateway',
  import: 'Imported',
  transcript: 'Transcript',
};

const ENDINGS = { closed: undefined, failed: 'Failed', 'cut-off': 'Cut off' };

/** Nothing, for a trace that ended in the usual way. */
export function stateOfTrace({ ending }: Pick<TraceRow, 'ending'>): string | undefined {
  return ending === null ? 'Live' : ENDINGS[ending];
}

export function lengthOfTrace({
  startedAt,
  lastEventAt,
}: Pick<TraceRow, 'startedAt' | 'lastEventAt'>): number {
  return lastEventAt - startedAt;
}

export function verdictOf({ counts, messages }: CheckReport): string {
  const read = plural(messages, 'message');
  if (counts.must + counts.should === 0) return `No rule is broken in ${read}.`;
  const found = [
    counts.must > 0 && plural(counts.must, 'violation'),
    counts.should > 0 && plural(counts.should, 'warning'),
  ];
  return `${found.filter(Boolean).join(' and ')} in ${read}.`;
}

export function tokenCaveat(): string {
  return `Tokens are for ${MODELS[DEFAULT_MODEL].label}. ${accuracyOf({ model: DEFAULT_MODEL, isExact: false })} That error was measured on tool definitions.`;
}

/** Playback shortens a longer silence to this. */
export const LONGEST_PAUSE_MS = 2000;

export function describeProgress({ done, total, message }: NonNullable<RunningCall['progress']>): string {
  return [total === undefined ? done : `${done} of ${total}`, message]
    .filter((part) => part !== undefined)
    .join(': ');
}
