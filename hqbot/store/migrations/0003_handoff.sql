-- One row for each signalled version of a delivery. The files in _handoff/ follow the latest row of a name.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY,
    folder_id INTEGER NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX deliveries_by_name ON deliveries (folder_id, name);
