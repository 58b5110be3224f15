CREATE TABLE saved_calls (
  server_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  name TEXT NOT NULL,
  -- JSON text, so that every digit is kept.
  arguments TEXT NOT NULL,
  PRIMARY KEY (server_id, tool, name)
);

-- A tool's earlier runs, across traces.
CREATE INDEX calls_by_tool ON calls (name, started_at) WHERE method = 'tools/call';
