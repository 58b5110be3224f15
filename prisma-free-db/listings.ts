import { CALL_COLUMNS, type CallRow } from './calls';
import { type Store, sql } from './database';

export interface ListingSummary {
  id: number;
  serverName: string;
  toolCount: number;
  /** For the default model, as listed. */
  tokens: number;
  firstSeenAt: number;
  lastSeenAt: number;
}

export interface ListingRow extends ListingSummary {
  fingerprint: string;
  orderHash: string;
  /** When these tools last came in another order than the time before. */
  reorderedAt: number | null;
  /** JSON, or null in a revision without cache hints. */
  cacheHints: string | null;
  instructions: string | null;
  /** A JSON array. */
  tools: string;
}

export type Sighting = Omit<ListingRow, 'id' | 'firstSeenAt' | 'lastSeenAt' | 'reorderedAt'> & {
  seenAt: number;
};

const SUMMARY_COLUMNS = `id, server_name AS serverName, tool_count AS toolCount, tokens, first_seen_at AS firstSeenAt,
  last_seen_at AS lastSeenAt`;
const SELECT_LISTINGS = `SELECT ${SUMMARY_COLUMNS}, fingerprint, order_hash AS orderHash, reordered_at AS reorderedAt,
  cache_hints AS cacheHints, instructions, tools FROM listings`;

export function saveSighting(store: Store, sighting: Sighting): void {
  sql(
    store,
    `INSERT INTO listings (server_name, fingerprint, order_hash, tool_count, tokens, first_seen_at, last_seen_at,
       cache_hints, instructions, tools)
     VALUES (@serverName, @fingerprint, @orderHash, @toolCount, @tokens, @seenAt, @seenAt, @cacheHints,
       @instructions, @tools)
     ON CONFLICT (server_name, fingerprint) DO UPDATE SET
       reordered_at = iif(order_hash = @orderHash, reordered_at, max(last_seen_at, @seenAt)),
       order_hash = @orderHash,
       cache_hints = iif(@seenAt >= last_seen_at, @cacheHints, cache_hints),
       first_seen_at = min(first_seen_at, @seenAt),
       last_seen_at = max(last_seen_at, @seenAt)`,
  ).run(sighting);
}

export function getListing(store: Store, id: number): ListingRow | undefined {
  return sql<ListingRow>(store, `${SELECT_LISTINGS} WHERE id = ?`).get(id);
}

export function findListing(store: Store, serverName: string, fingerprint: string): ListingRow | undefined {
  return sql<ListingRow>(store, `${SELECT_LISTINGS} WHERE server_name = ? AND fingerprint = ?`).get(
    serverName,
    fingerprint,
  );
}

/** The server's other listing that was seen last before this one was. */
export function listingBefore(
  store: Store,
  { serverName, id, lastSeenAt }: ListingSummary,
): ListingRow | undefined {
  return sql<ListingRow>(
    store,
    `${SELECT_LISTINGS} WHERE server_name = ? AND id <> ? AND last_seen_at <= ? ORDER BY last_seen_at DESC LIMIT 1`,
  ).get(serverName, id, lastSeenAt);
}

/** The most recently seen first, and at most `perServer` of each server. */
export function listListings(store: Store, perServer: number): ListingSummary[] {
  return sql<ListingSummary>(
    store,
    `SELECT ${SUMMARY_COLUMNS} FROM listings WHERE id IN (
       SELECT id FROM (
         SELECT id, row_number() OVER (PARTITION BY server_name ORDER BY last_seen_at DESC) AS age FROM listings
       ) WHERE age <= ?
     ) ORDER BY last_seen_at DESC`,
  ).all(perServer);
}

export function deleteListings(store: Store, serverName: string): void {
  sql(store, 'DELETE FROM listings WHERE server_name = ?').run(serverName);
}

/** The traces with `tools/list` calls past the point that has been read, oldest first. */
export function tracesWithUnreadListings(store: Store): Array<{ traceId: string; readUpTo: number }> {
  return sql<{ traceId: string; readUpTo: number }>(
    store,
    `SELECT id AS traceId, coalesce(progress.seq, 0) AS readUpTo
     FROM traces LEFT JOIN listing_progress AS progress ON progress.trace_id = id
     WHERE EXISTS (
       SELECT 1 FROM calls INDEXED BY calls_that_list_tools
       WHERE calls.trace_id = id AND method = 'tools/list' AND calls.seq > coalesce(progress.seq, 0)
     ) ORDER BY started_at`,
  ).all();
}

export function markListingsRead(store: Store, traceId: string, seq: number): void {
  sql(store, 'INSERT OR REPLACE INTO listing_progress (trace_id, seq) VALUES (?, ?)').run(traceId, seq);
}

export function toolListCalls(store: Store, traceId: string, after: number): CallRow[] {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls INDEXED BY calls_that_list_tools
     WHERE trace_id = ? AND method = 'tools/list' AND seq > ? ORDER BY seq`,
  ).all(traceId, after);
}

/** The answered `initialize` or `server/discover` among a trace's first calls. */
export function greetingCall(store: Store, traceId: string): CallRow | undefined {
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls
     WHERE trace_id = ? AND seq < 1000 AND method IN ('initialize', 'server/discover') AND status = 'ok'
     ORDER BY seq DESC LIMIT 1`,
  ).get(traceId);
}

export function recentTraceIds(store: Store, serverName: string, limit: number): string[] {
  return sql<{ id: string }>(
    store,
    'SELECT id FROM traces WHERE server_name = ? AND call_count > 0 ORDER BY started_at DESC LIMIT ?',
  )
    .all(serverName, limit)
    .map(({ id }) => id);
}

/** The tool calls that say most about a trace's results: its latest, its latest failures and its largest. */
export function tellingToolCalls(store: Store, traceId: string, each: number): CallRow[] {
  const answered = `SELECT seq FROM calls WHERE trace_id = @traceId AND method = 'tools/call' AND response_seq IS NOT NULL`;
  return sql<CallRow>(
    store,
    `SELECT ${CALL_COLUMNS} FROM calls WHERE trace_id = @traceId AND seq IN (
       SELECT seq FROM (${answered} ORDER BY seq DESC LIMIT @each)
       UNION SELECT seq FROM (${answered} AND status <> 'ok' ORDER BY seq DESC LIMIT @each)
       UNION SELECT seq FROM (${answered} ORDER BY response_bytes DESC LIMIT 10)
     ) ORDER BY seq DESC`,
  ).all({ traceId, each });
}

export function getExactCount(store: Store, contentHash: string): number | undefined {
  return sql<{ tokens: number }>(store, 'SELECT tokens FROM exact_counts WHERE content_hash = ?').get(
    contentHash,
  )?.tokens;
}

export function saveExactCount(store: Store, contentHash: string, tokens: number): void {
  sql(store, 'INSERT OR REPLACE INTO exact_counts (content_hash, tokens) VALUES (?, ?)').run(
    contentHash,
    tokens,
  );
}
