-- Each distinct tool listing of each server, taken from the traces. It outlives the trace that showed it.
CREATE TABLE listings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  server_name TEXT NOT NULL,
  -- A hash of the tools and instructions, whatever their order, and one of that order.
  fingerprint TEXT NOT NULL,
  order_hash TEXT NOT NULL,
  tool_count INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  first_seen_at REAL NOT NULL,
  last_seen_at REAL NOT NULL,
  reordered_at REAL,
  cache_hints TEXT,
  instructions TEXT,
  tools TEXT NOT NULL,
  UNIQUE (server_name, fingerprint)
);

-- How far each trace has been read for listings.
CREATE TABLE listing_progress (
  trace_id TEXT PRIMARY KEY,
  seq INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TRIGGER forget_listing_progress AFTER DELETE ON traces BEGIN
  DELETE FROM listing_progress WHERE trace_id = OLD.id;
END;

-- Answers of Anthropic's count-tokens endpoint, by a hash of the model and the definition.
CREATE TABLE exact_counts (
  content_hash TEXT PRIMARY KEY,
  tokens INTEGER NOT NULL
) WITHOUT ROWID;
