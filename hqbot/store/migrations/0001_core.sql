-- Times are Unix seconds.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
);

-- A project's main folder and its linked worktrees.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    path TEXT NOT NULL,
    UNIQUE (project_id, path)
);

-- Small remembered values, of one folder or (folder_id 0) of the whole home.
CREATE TABLE facts (
    folder_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (folder_id, name)
);

-- Keys of things that must happen once, however often they are delivered.
CREATE TABLE once (
    key TEXT PRIMARY KEY,
    at REAL NOT NULL
);

CREATE TABLE asks (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    folder_id INTEGER NOT NULL REFERENCES folders,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    data TEXT NOT NULL,
    session TEXT NOT NULL,
    revision INTEGER NOT NULL,
    token TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'answered', 'delivered', 'withdrawn', 'expired')),
    created_at REAL NOT NULL,
    revised_at REAL NOT NULL,
    closed_at REAL,
    snoozed_until REAL,
    UNIQUE (project_id, number)
);
CREATE INDEX asks_by_state ON asks (state, project_id);
CREATE INDEX asks_by_kind ON asks (folder_id, kind);

CREATE TABLE tokens (
    token TEXT PRIMARY KEY,
    ask_id INTEGER NOT NULL REFERENCES asks,
    revision INTEGER NOT NULL
);

-- The revision that the terminal last showed.
CREATE TABLE listed (
    ask_id INTEGER PRIMARY KEY REFERENCES asks ON DELETE CASCADE,
    revision INTEGER NOT NULL
);

CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    ask_id INTEGER NOT NULL REFERENCES asks,
    revision INTEGER NOT NULL,
    choice TEXT NOT NULL,
    text TEXT NOT NULL,
    via TEXT NOT NULL,
    at REAL NOT NULL,
    undone_at REAL
);
CREATE INDEX answers_by_ask ON answers (ask_id);

-- Which folders' STATUS.md hold an ask. marks: the owner's, as last seen there. claim: marks of doubtful origin.
CREATE TABLE items (
    folder_id INTEGER NOT NULL REFERENCES folders,
    ask_id INTEGER NOT NULL REFERENCES asks,
    marks TEXT NOT NULL,
    claim TEXT NOT NULL,
    missing_since REAL,
    PRIMARY KEY (folder_id, ask_id)
);
CREATE INDEX items_by_ask ON items (ask_id);

-- What agents are to be told.
CREATE TABLE mail (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id INTEGER NOT NULL REFERENCES folders,
    session TEXT NOT NULL,
    ask_id INTEGER REFERENCES asks,
    answer_id INTEGER REFERENCES answers,
    text TEXT NOT NULL,
    at REAL NOT NULL,
    told_at REAL,
    same_client INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX mail_unread ON mail (folder_id) WHERE told_at IS NULL;
CREATE INDEX mail_by_ask ON mail (ask_id);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL UNIQUE,
    ask_id INTEGER REFERENCES asks,
    message TEXT,
    copy TEXT NOT NULL,
    requested INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0
);

-- What stands in the chat: each part of each copy of a topic's message.
CREATE TABLE posts (
    chat TEXT NOT NULL,
    message_id INTEGER NOT NULL,
    topic TEXT NOT NULL,
    copy TEXT NOT NULL,
    part INTEGER NOT NULL,
    digest TEXT NOT NULL,
    token TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (chat, message_id)
);
CREATE INDEX posts_by_topic ON posts (topic);

-- Telegram updates that are confirmed but not yet acted on.
CREATE TABLE updates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    body TEXT NOT NULL
);

CREATE TABLE sessions (
    id TEXT NOT NULL,
    folder_id INTEGER NOT NULL REFERENCES folders,
    seen_at REAL NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (id, folder_id)
);
CREATE INDEX sessions_by_folder ON sessions (folder_id, seen_at);

-- snapshot is empty when the code changed under the run.
CREATE TABLE results (
    folder_id INTEGER NOT NULL REFERENCES folders,
    signature TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    at REAL NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (folder_id, signature, snapshot)
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    folder_id INTEGER NOT NULL,
    session TEXT NOT NULL,
    rule TEXT NOT NULL,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE INDEX events_by_outcome ON events (outcome, at);
CREATE INDEX events_by_folder ON events (folder_id, at);

-- Brief files as hqbot wrote them, to tell the owner's marks from its own text.
CREATE TABLE briefs (
    file TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL,
    comments TEXT NOT NULL DEFAULT '{}' -- by token, the comment last taken from this file
);
