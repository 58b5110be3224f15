import type { TraceEnding } from '@/prisma-free-db/traces';
import type { Credential } from '../credentials/placeholders';
import type { Problem } from '../errors';
import { parseJson } from '../json/exact';
import { asObject, valueAt } from '../json/value';
import type { TraceEvent, TraceHeader } from './events';

// What passes between a `TraceWriter` and its worker.

/** The next piece of one trace. Once masked, it is also what a spool holds. */
export interface TracePiece {
  traceId: string;
  /** A `TraceHeader` as exact JSON, in the first piece only. */
  header?: string;
  events: TraceEvent[];
  ending?: TraceEnding;
}

/** A piece before masking. Its credentials are learnt first. */
export interface TraceUpdate extends TracePiece {
  credentials: Credential[];
}

export interface Parcel {
  number: number;
  weight: number;
  updates: TraceUpdate[];
  /** The worker makes everything safe, and exits. */
  isLast?: boolean;
}

export interface Receipt {
  /** Parcels up to this one can be read from the store. */
  stored: number;
  /** Parcels up to this one are in the store or the spool. */
  safe: number;
  /** The last write failed, perhaps only for a moment's lock. */
  isBlocked: boolean;
  /** Neither the store nor the spool takes anything. */
  isUnwritable: boolean;
  problem?: Problem;
}

/** Shared memory that holds the weight of the parcels that are sent and not yet safe. */
export type UnsafeWeight = BigInt64Array;

export function headerOf(json: string): TraceHeader {
  const header: TraceHeader = JSON.parse(json);
  return { ...header, meta: header.meta && asObject(valueAt(parseJson(json), 'meta')) };
}
