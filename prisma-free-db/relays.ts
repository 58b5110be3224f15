import { CALL_COLUMNS, type CallRow } from './calls';
import { type Store, sql } from './database';
import { SELECT_TRACES, type TraceRow } from './traces';

/** The other traces that were open at some time while this one was. The nearest in the store come first. */
export function overlappingTraces(store: Store, trace: TraceRow, limit: number): TraceRow[] {
  return sql<TraceRow>(
    store,
    `${SELECT_TRACES} WHERE id <> @id AND call_count > 0 AND source NOT IN ('script', 'replay', 'transcript')
       AND (source = 'import') = (@source = 'import')
       AND (@ending IS NULL OR started_at <= @lastEventAt) AND (ending IS NULL OR last_event_at >= @startedAt)
     ORDER BY abs(stored_at - @storedAt) LIMIT @limit`,
  ).all({ ...trace, limit });
}

/** The other traces that were reconstructed from the same session of a host. */
export function tracesOfTranscript(store: Store, trace: TraceRow, limit: number): TraceRow[] {
  return sql<TraceRow>(
    store,
    `${SELECT_TRACES} WHERE id <> @id AND source = 'transcript'
       AND (meta = @meta OR meta ->> 'sessionId' = @meta ->> 'sessionId')
     ORDER BY abs(stored_at - @storedAt) LIMIT @limit`,
  ).all({ ...trace, limit });
}

/** The calls whose arguments and results a model handles. A script's calls have a note just after their request. */
export function modelCalls(store: Store, traceId: string, limit: number): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls
     WHERE trace_id = @traceId AND method IN ('tools/call', 'resources/read', 'prompts/get')
       AND NOT EXISTS (SELECT 1 FROM events WHERE events.trace_id = @traceId AND call_seq = calls.seq
         AND events.seq BETWEEN calls.seq AND calls.seq + 20 AND detail ->> 'script' = 'call')
     ORDER BY seq LIMIT @limit`,
  ).all({ traceId, limit });
}
