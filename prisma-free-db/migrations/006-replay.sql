-- A rule is a JSONPath, after an optional `TOOL:`. It holds for every trace of the server.
CREATE TABLE ignore_rules (
  server_name TEXT NOT NULL,
  rule TEXT NOT NULL,
  UNIQUE (server_name, rule)
);

-- What a rerun's messages do not show, as JSON: which step each call stood for, and why others were skipped.
CREATE TABLE rerun_logs (
  trace_id TEXT PRIMARY KEY,
  log TEXT NOT NULL
);

CREATE TRIGGER rerun_log_goes_with_its_trace AFTER DELETE ON traces
BEGIN
  DELETE FROM rerun_logs WHERE trace_id = OLD.id;
END;
