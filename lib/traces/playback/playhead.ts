import type { CallRow } from '@/prisma-free-db/calls';
import type { WaterfallRow } from '../waterfall/row';

/** The last event that has happened, and the time. */
export interface Playhead {
  seq: number;
  at: number;
}

export function hadEnded({ responseSeq, endedAt }: CallRow, { seq, at }: Playhead): boolean {
  return responseSeq === null ? endedAt !== null && endedAt <= at : responseSeq <= seq;
}

/** A call that is running at the playhead does not show how it will end. */
export function asOf(row: WaterfallRow, playhead: Playhead | undefined): WaterfallRow {
  const { call } = row;
  if (!call || !playhead || row.seq > playhead.seq || hadEnded(call, playhead)) return row;
  const running = { ...call, status: 'pending' as const, endedAt: null, responseBytes: null };
  return { ...row, call: running, severity: undefined, preview: row.severity ? '' : row.preview };
}
