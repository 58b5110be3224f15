-- A config holds placeholders where its credentials were; those are in the credential store.
CREATE TABLE servers (
  name TEXT PRIMARY KEY,
  config TEXT NOT NULL,
  created_at REAL NOT NULL
);

-- Hashes of the discovered or imported configs that the user agreed to run.
CREATE TABLE approvals (
  fingerprint TEXT PRIMARY KEY,
  approved_at REAL NOT NULL
);

-- Tasks on HTTP servers outlive Loupe, and the protocol has no way to list them.
CREATE TABLE open_tasks (
  server_id TEXT NOT NULL,
  task_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  PRIMARY KEY (server_id, task_id)
);
