-- Format 2. The view `log` is made in log_view.rs, since it has a column for each question.

CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- One row: the file that the trial was last started with.
CREATE TABLE catalogue (id INTEGER PRIMARY KEY CHECK (id = 1), name TEXT NOT NULL, bytes BLOB NOT NULL) STRICT;

-- An erased participant's number, or their sessions', is never given to anyone else.
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    -- Only records from format 1 can share a code.
    code TEXT NOT NULL,
    completion_code TEXT NOT NULL,
    resume_code TEXT NOT NULL UNIQUE,
    ticket TEXT,
    prolific_study TEXT,
    prolific_session TEXT,
    training INTEGER NOT NULL,
    tasks INTEGER NOT NULL,
    block_size INTEGER NOT NULL,
    -- A JSON list: their strategies in order, once they have been assigned.
    strategies TEXT NOT NULL DEFAULT '[]',
    failed_checks INTEGER NOT NULL DEFAULT 0,
    consented TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    finished TEXT
) STRICT;
CREATE INDEX participants_by_code ON participants (code);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant INTEGER NOT NULL REFERENCES participants,
    position INTEGER NOT NULL,
    phase TEXT NOT NULL,
    strategy TEXT NOT NULL,
    pair INTEGER,
    target TEXT,
    -- The position of the last session in its block. Training has none.
    block_end INTEGER,
    UNIQUE (participant, position)
) STRICT;

-- A row is added when an item is shown, and gets its action once.
CREATE TABLE cycles (
    session INTEGER NOT NULL REFERENCES sessions,
    cycle INTEGER NOT NULL,
    shown TEXT NOT NULL,
    item TEXT NOT NULL,
    offered TEXT NOT NULL,
    -- The milliseconds that the recommender took to give the item and the offers.
    waited INTEGER,
    answered TEXT,
    action TEXT,
    critique TEXT,
    PRIMARY KEY (session, cycle)
) STRICT, WITHOUT ROWID;

-- A row for each questionnaire that was answered or skipped.
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants,
    occasion TEXT NOT NULL,
    -- That of the session before it, or 0.
    position INTEGER NOT NULL,
    -- A JSON object, by the questions' columns.
    answers TEXT NOT NULL,
    PRIMARY KEY (participant, occasion, position)
) STRICT, WITHOUT ROWID;

-- A row for each call that an outside recommender failed.
CREATE TABLE failures (
    participant INTEGER NOT NULL REFERENCES participants,
    position INTEGER NOT NULL,
    -- The cycle that was on the page, or 1 if the session had not begun.
    cycle INTEGER NOT NULL,
    time TEXT NOT NULL,
    waited INTEGER NOT NULL,
    message TEXT NOT NULL
) STRICT;
CREATE INDEX failures_by_cycle ON failures (participant, position, cycle);
