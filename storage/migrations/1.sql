-- A process that runs matches. `now` is its monotonic clock at its last heartbeat.
CREATE TABLE owners (
    id TEXT PRIMARY KEY,
    now BIGINT NOT NULL,
    wall BIGINT NOT NULL
) WITHOUT ROWID;

-- What rarely changes.
CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    players TEXT NOT NULL,
    status TEXT NOT NULL,
    platform TEXT NOT NULL,
    room TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX matches_by_room ON matches (platform, room);

-- The match clock read `reading` when its owner's clock read `since`, or stands still at it.
CREATE TABLE states (
    match TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    reading BIGINT NOT NULL CHECK (reading BETWEEN 0 AND 9e15),
    since BIGINT,
    cut_off BIGINT,
    changed BIGINT NOT NULL CHECK (changed BETWEEN 0 AND 2e14),
    format BIGINT NOT NULL,
    crc BIGINT NOT NULL,
    state TEXT NOT NULL
);

CREATE TABLE codes (
    match TEXT NOT NULL,
    code TEXT NOT NULL,
    PRIMARY KEY (match, code)
) WITHOUT ROWID;

CREATE TABLE setups (
    match TEXT NOT NULL,
    digest TEXT NOT NULL,
    crc BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match, digest)
);

CREATE TABLE journal (
    match TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    wall BIGINT NOT NULL,
    event TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (match, number)
) WITHOUT ROWID;

CREATE TABLE outbox (
    match TEXT NOT NULL,
    seq BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match, seq)
) WITHOUT ROWID;

-- A message has a body until it is judged. After that its row only says that it has been seen.
CREATE TABLE inbox (
    platform TEXT NOT NULL,
    chat TEXT NOT NULL,
    sent BIGINT NOT NULL,
    place BIGINT NOT NULL,
    body TEXT,
    PRIMARY KEY (platform, chat, sent, place)
) WITHOUT ROWID;

CREATE INDEX inbox_unjudged ON inbox (platform) WHERE body IS NOT NULL;

CREATE TABLE servers (
    platform TEXT PRIMARY KEY,
    owner TEXT NOT NULL
) WITHOUT ROWID;

-- The files that hosts have sent. A host's latest has the highest place.
CREATE TABLE packs (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    place BIGINT NOT NULL,
    game TEXT NOT NULL,
    file TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (platform, account, name)
);

CREATE TABLE pictures (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    label TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (platform, account, name, label)
);
