CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    code TEXT NOT NULL,
    completion_code TEXT NOT NULL,
    consented TEXT NOT NULL,
    -- Set if strategies are assigned by participant.
    strategy TEXT
) STRICT;
CREATE INDEX participants_by_code ON participants (code);

-- How often each strategy has been assigned.
CREATE TABLE assigned (strategy TEXT PRIMARY KEY, times INTEGER NOT NULL) STRICT;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participants,
    position INTEGER NOT NULL,
    phase TEXT NOT NULL,
    strategy TEXT NOT NULL,
    pair INTEGER,
    target TEXT,
    -- A JSON object, once its questions have been answered or skipped.
    answers TEXT,
    UNIQUE (participant, position)
) STRICT;

-- A row is added when an item is shown, and gets its action once.
CREATE TABLE cycles (
    session INTEGER NOT NULL REFERENCES sessions,
    cycle INTEGER NOT NULL,
    shown TEXT NOT NULL,
    item TEXT NOT NULL,
    offered TEXT NOT NULL,
    answered TEXT,
    action TEXT,
    critique TEXT,
    PRIMARY KEY (session, cycle)
) STRICT, WITHOUT ROWID;
