-- The parts of Codev's database, at schema 17, that Muster reads.
PRAGMA journal_mode = WAL;
CREATE TABLE _migrations (version INTEGER);
INSERT INTO _migrations VALUES (17);
CREATE TABLE known_workspaces (workspace_path TEXT UNIQUE);
CREATE TABLE builders (workspace_path, id, name, type, worktree, branch, issue_number, spawned_by_architect, terminal_id,
  started_at DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE architect (workspace_path, id, cmd DEFAULT 'claude', terminal_id, session_id, started_at DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE terminal_sessions (id, workspace_path, type, role_id, pid, shellper_pid, shellper_start_time, shellper_socket,
  created_at DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE mailbox (workspace_path, to_agent, status);
