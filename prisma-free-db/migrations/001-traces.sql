CREATE TABLE traces (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  source TEXT NOT NULL,
  server_name TEXT NOT NULL,
  server_id TEXT,
  config TEXT,
  parent_id TEXT,
  meta TEXT,
  started_at REAL NOT NULL,
  stored_at REAL NOT NULL,
  writer_pid INTEGER,
  starred INTEGER NOT NULL DEFAULT 0,
  ending TEXT,
  -- The rest is derived from the events.
  last_event_at REAL NOT NULL,
  protocol_version TEXT,
  event_count INTEGER NOT NULL DEFAULT 0,
  call_count INTEGER NOT NULL DEFAULT 0,
  error_count INTEGER NOT NULL DEFAULT 0,
  bytes INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX traces_by_time ON traces (stored_at);
CREATE INDEX traces_being_written ON traces (writer_pid) WHERE ending IS NULL;

CREATE TABLE events (
  trace_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  at REAL NOT NULL,
  kind TEXT NOT NULL,
  direction TEXT,
  -- Derived: role, method, call_seq, position and bytes.
  role TEXT,
  method TEXT,
  call_seq INTEGER,
  -- Its place in the waterfall, from 0: among the top rows, or among the events that fold under its call.
  position INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  masked TEXT,
  detail TEXT,
  raw_base64 TEXT,
  -- Last, so that reading the other columns never touches a large payload.
  raw TEXT
);
CREATE UNIQUE INDEX events_in_order ON events (trace_id, seq);
CREATE INDEX events_by_call ON events (trace_id, call_seq, seq) WHERE call_seq IS NOT NULL;
CREATE INDEX events_at_top ON events (trace_id, position) WHERE call_seq IS NULL OR call_seq = seq;

-- Derived from the events: one row for each request, with its later rounds and task polls folded in.
CREATE TABLE calls (
  trace_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  direction TEXT NOT NULL,
  method TEXT NOT NULL,
  name TEXT,
  status TEXT NOT NULL,
  summary TEXT,
  started_at REAL NOT NULL,
  ended_at REAL,
  request_bytes INTEGER NOT NULL,
  response_seq INTEGER,
  response_bytes INTEGER,
  rounds INTEGER NOT NULL,
  task_id TEXT,
  PRIMARY KEY (trace_id, seq)
) WITHOUT ROWID;
-- Few calls are in any of these, so they cost a recording next to nothing.
CREATE INDEX calls_not_ok ON calls (trace_id, seq) WHERE status <> 'ok';
CREATE INDEX calls_that_last ON calls (trace_id, seq) WHERE response_seq IS NULL OR response_seq - seq > 500;
CREATE INDEX calls_with_tasks ON calls (trace_id, seq) WHERE task_id IS NOT NULL;
CREATE INDEX calls_that_list_tools ON calls (trace_id, seq) WHERE method = 'tools/list';
