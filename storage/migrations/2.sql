-- What format 1 wrote keeps these defaults.
ALTER TABLE journal ADD COLUMN behaviour BIGINT NOT NULL DEFAULT 1;
ALTER TABLE journal ADD COLUMN kept TEXT NOT NULL DEFAULT '';

-- `winner` is a seat, 0 or 1. With none, it is a draw unless the reason is aborted or abandoned.
CREATE TABLE results (
    match TEXT PRIMARY KEY,
    winner BIGINT,
    reason TEXT NOT NULL,
    first_account TEXT,
    second_account TEXT,
    time BIGINT NOT NULL
) WITHOUT ROWID;

-- `to_2.py` empties this into the three that follow.
ALTER TABLE pictures RENAME TO old_pictures;

CREATE TABLE pictures (
    digest TEXT NOT NULL,
    data BLOB NOT NULL,
    CONSTRAINT pictures_by_digest PRIMARY KEY (digest)
);

CREATE TABLE pack_pictures (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    label TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (platform, account, name, label)
) WITHOUT ROWID;

CREATE TABLE match_pictures (
    match TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (match, digest)
) WITHOUT ROWID;

-- An older server that opened the database just before this cannot fill the row, and so stops.
DROP TABLE servers;

CREATE TABLE servers (
    platform TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    format BIGINT NOT NULL
) WITHOUT ROWID;

-- When a match came to its room, by the platform's clock.
ALTER TABLE matches ADD COLUMN arrived BIGINT NOT NULL DEFAULT 0;

ALTER TABLE matches ADD COLUMN season TEXT NOT NULL DEFAULT '';

-- Who has taken part in which match.
CREATE TABLE people (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    match TEXT NOT NULL,
    PRIMARY KEY (platform, account, match)
) WITHOUT ROWID;

CREATE INDEX people_by_match ON people (match);

-- The content that each host's matches have lately stored, for the quota.
CREATE TABLE charges (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    digest TEXT NOT NULL,
    size BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (platform, account, digest)
) WITHOUT ROWID;

-- The message that shows where a match stands. `place` is 0 until it is known to have been posted.
CREATE TABLE cards (
    platform TEXT NOT NULL,
    match TEXT NOT NULL,
    room TEXT NOT NULL,
    private BIGINT NOT NULL,
    name TEXT NOT NULL,
    place BIGINT NOT NULL,
    PRIMARY KEY (match, platform)
) WITHOUT ROWID;

-- A player's own jottings. No journal, snapshot or record holds them.
CREATE TABLE notes (
    match TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match, account, name)
) WITHOUT ROWID;

-- All of a season but its fixtures. `seen` is when a server last heard its lobby.
CREATE TABLE seasons (
    id TEXT PRIMARY KEY,
    platform TEXT NOT NULL,
    room TEXT NOT NULL,
    founded BIGINT NOT NULL,
    is_over BIGINT NOT NULL,
    changed BIGINT NOT NULL,
    seen BIGINT NOT NULL,
    crc BIGINT NOT NULL,
    state TEXT NOT NULL
);

CREATE INDEX seasons_by_room ON seasons (platform, room);

CREATE TABLE fixtures (
    season TEXT NOT NULL,
    round BIGINT NOT NULL,
    place BIGINT NOT NULL,
    crc BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (season, round, place)
) WITHOUT ROWID;

CREATE TABLE season_journal (
    season TEXT NOT NULL,
    number BIGINT NOT NULL,
    wall BIGINT NOT NULL,
    event TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (season, number)
) WITHOUT ROWID;

CREATE TABLE season_outbox (
    season TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (season, name)
) WITHOUT ROWID;

CREATE TABLE zones (
    platform TEXT NOT NULL,
    account TEXT NOT NULL,
    zone TEXT NOT NULL,
    PRIMARY KEY (platform, account)
) WITHOUT ROWID;

-- What ratings are worked out from. It outlives its match.
CREATE TABLE bouts (
    match TEXT PRIMARY KEY,
    platform TEXT NOT NULL,
    community TEXT NOT NULL,
    game TEXT NOT NULL,
    first_account TEXT NOT NULL,
    second_account TEXT NOT NULL,
    first_name TEXT NOT NULL,
    second_name TEXT NOT NULL,
    winner BIGINT,
    time BIGINT NOT NULL,
    counts BIGINT NOT NULL,
    content TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX bouts_by_community ON bouts (platform, community);

-- The keys to web pages. `room` is a room there, or else the match or season that is watched.
CREATE TABLE web_links (
    key TEXT PRIMARY KEY,
    platform TEXT NOT NULL,
    room TEXT NOT NULL,
    kind TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    made BIGINT NOT NULL,
    permit TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX web_links_by_room ON web_links (room);

-- What a room or an account on the web has said and been sent. `place` is in microseconds.
CREATE TABLE web_lines (
    chat TEXT NOT NULL,
    place BIGINT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (chat, place),
    UNIQUE (chat, name)
) WITHOUT ROWID;

CREATE TABLE web_files (
    token TEXT PRIMARY KEY,
    chat TEXT NOT NULL,
    place BIGINT NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);

CREATE INDEX web_files_by_chat ON web_files (chat, place);

-- Where `referee play --web` listened, so that `resume` gives the same links.
CREATE TABLE web_addresses (
    platform TEXT PRIMARY KEY,
    address TEXT NOT NULL
) WITHOUT ROWID;
