-- A process that runs matches. `now` is its monotonic clock at its last heartbeat.
CREATE TABLE owners (
    id TEXT PRIMARY KEY,
    now INTEGER NOT NULL,
    wall INTEGER NOT NULL
) WITHOUT ROWID;

-- The match clock read `reading` when its owner's clock read `since`, or stands still at it.
CREATE TABLE clocks (
    match TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    reading INTEGER NOT NULL CHECK (reading BETWEEN 0 AND 9e15),
    since INTEGER
) WITHOUT ROWID;

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    players TEXT NOT NULL,
    status TEXT NOT NULL,
    changed INTEGER NOT NULL CHECK (changed BETWEEN 0 AND 2e14),
    format INTEGER NOT NULL,
    crc INTEGER NOT NULL,
    state TEXT NOT NULL
);

CREATE TABLE setups (
    match TEXT NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match, digest)
);

CREATE TABLE journal (
    match TEXT NOT NULL,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    wall INTEGER NOT NULL,
    event TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (match, number)
) WITHOUT ROWID;

CREATE TABLE outbox (
    match TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match, seq)
) WITHOUT ROWID;
