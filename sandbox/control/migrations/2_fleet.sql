-- Hosts, who has run on them, and what a fleet keeps in its object store.

ALTER TABLE sessions ADD COLUMN host TEXT NOT NULL DEFAULT 'local';
ALTER TABLE sessions ADD COLUMN term BIGINT NOT NULL DEFAULT 0;
-- When the upkeep has a periodic snapshot to take, or a start or a stop to finish.
ALTER TABLE sessions ADD COLUMN due_at BIGINT NOT NULL DEFAULT 9223372036854775807;
CREATE INDEX sessions_by_host ON sessions (is_live, host);

-- In a fleet, the object that has its files, or empty.
ALTER TABLE drives ADD COLUMN disk TEXT NOT NULL DEFAULT '';
CREATE INDEX drives_by_disk ON drives (disk);
CREATE INDEX snapshots_by_disk ON snapshots (disk);

-- Records of which there is one.
CREATE TABLE facts (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);
-- A project with a token up to this time may have run before there was a ledger.
INSERT INTO facts SELECT 'before the ledger', CAST(COALESCE(MAX(created_at), 0) AS TEXT) FROM tokens;

CREATE TABLE hosts (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE leases (
    host TEXT PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
    -- It goes up when the host is given up for lost, which ends every session of the term before.
    term BIGINT NOT NULL,
    -- The digest of the certificate that may hold it, or empty.
    holder TEXT NOT NULL,
    -- By the database's clock, or 0.
    ends_at BIGINT NOT NULL,
    -- So that FOR KEY SHARE holds off a change of these, and not a renewal.
    UNIQUE (host, term, holder)
);

CREATE TABLE locks (
    name TEXT PRIMARY KEY,
    holder BIGINT NOT NULL
);

-- Who ran where and when. A row outlasts its session and its sandbox.
CREATE TABLE ledger (
    session_id TEXT PRIMARY KEY,
    host TEXT NOT NULL,
    project TEXT NOT NULL,
    sandbox_name TEXT NOT NULL,
    began_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL
);
CREATE INDEX ledger_by_host ON ledger (host, ended_at);
CREATE INDEX ledger_by_end ON ledger (ended_at);
INSERT INTO ledger SELECT id, host, project, sandbox_name, created_at,
    CASE WHEN is_live = 1 THEN 9223372036854775807 ELSE ends_at END FROM sessions;

-- The names of the secrets, variables and drives that a session brought to its host.
CREATE TABLE belongings (
    session_id TEXT NOT NULL REFERENCES ledger ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (session_id, kind, name)
);
INSERT INTO belongings SELECT id, 'secret', '(not recorded)' FROM sessions;

CREATE TABLE objects (
    -- Its key in the bucket, which is written once.
    id TEXT PRIMARY KEY,
    -- A disk's id, an image's digest, or a session's id with `.logs`.
    name TEXT NOT NULL,
    -- The image beneath a disk, or empty.
    image TEXT NOT NULL,
    -- draft, whole or doomed.
    state TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX objects_by_name ON objects (name);
CREATE INDEX objects_by_image ON objects (image);

-- The objects from which a live session started.
CREATE TABLE loans (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (session_id, name)
);
CREATE INDEX loans_by_name ON loans (name);

CREATE TABLE images (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL
);
