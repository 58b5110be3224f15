CREATE TABLE scripts (
  name TEXT PRIMARY KEY,
  source TEXT NOT NULL,
  -- The ids of the servers that it uses, as a JSON list.
  server_ids TEXT NOT NULL,
  saved_at REAL NOT NULL
);
