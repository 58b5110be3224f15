import { type Store, sql } from './database';

/**
 * The events up to `lastSeq` that belong to a request and its response, grouped by that request's `seq`: over
 * HTTP an `http-request`, and otherwise a call or a lone message. A message that is an HTTP body is left out,
 * since its request points at it. SQLite sorts them, on disk if need be. Nothing may be written until the end.
 */
export function iterateExchangeMembers(
  store: Store,
  traceId: string,
  lastSeq: number,
): Iterable<{ exchange: number; seq: number }> {
  return sql<{ exchange: number; seq: number }>(
    store,
    `SELECT seq, CASE kind
         WHEN 'http-request' THEN seq
         WHEN 'message' THEN coalesce(detail ->> 'exchange', call_seq, seq)
         ELSE detail ->> 'exchange' END AS exchange
     FROM events
     WHERE trace_id = @traceId AND seq <= @lastSeq AND exchange IS NOT NULL AND kind <> 'note'
       AND seq NOT IN (SELECT coalesce(detail ->> 'message', 0) FROM events
         WHERE trace_id = @traceId AND kind = 'http-request')
     ORDER BY exchange, seq`,
  ).iterate({ traceId, lastSeq });
}
