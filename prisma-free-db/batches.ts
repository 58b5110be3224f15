import { type CallRow, saveCalls } from './calls';
import { inTransaction, refuseNewerStore, type Store } from './database';
import { type EventRow, insertEvents } from './events';
import {
  endTrace,
  insertTrace,
  type NewTraceRow,
  type TraceEnding,
  type TraceTotals,
  updateTotals,
} from './traces';

/** The next piece of one trace. */
export interface TraceBatch {
  traceId: string;
  /** Only in a trace's first batch. */
  opening?: NewTraceRow;
  events: EventRow[];
  /** The calls that these events began or changed. */
  calls: CallRow[];
  totals: TraceTotals;
  ending?: TraceEnding;
}

/** Stores all of the batches, or none. */
export function writeBatches(store: Store, batches: Iterable<TraceBatch>): void {
  inTransaction(store, () => {
    refuseNewerStore(store);
    for (const { traceId, opening, events, calls, totals, ending } of batches) {
      if (opening) insertTrace(store, opening);
      // A trace can be deleted while it is being written.
      if (!updateTotals(store, traceId, totals)) continue;
      insertEvents(store, traceId, events);
      saveCalls(store, traceId, calls);
      if (ending) endTrace(store, traceId, ending);
    }
  });
}
