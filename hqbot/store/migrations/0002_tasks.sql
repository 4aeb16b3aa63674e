-- A folder's present task is its latest. version makes a save from a stale copy fail.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    folder_id INTEGER NOT NULL REFERENCES folders,
    stage TEXT NOT NULL,
    version INTEGER NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX tasks_by_folder ON tasks (folder_id);
CREATE INDEX tasks_by_stage ON tasks (stage);

-- The task's own copy of its events, which outlives their pruning. A ticket counts for one content and one round.
CREATE TABLE task_tickets (
    id INTEGER PRIMARY KEY,
    task_id INTEGER NOT NULL REFERENCES tasks,
    round INTEGER NOT NULL,
    guard TEXT NOT NULL,
    outcome TEXT NOT NULL,
    content TEXT NOT NULL,
    detail TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX task_tickets_by_task ON task_tickets (task_id, round);
