"""The file's format. A released script never changes; a new one is added."""

MIGRATIONS = [
    """
    CREATE TABLE state (
        model TEXT, change INTEGER NOT NULL, cleared_at INTEGER NOT NULL,
        entries INTEGER NOT NULL, total_terms INTEGER NOT NULL
    );
    INSERT INTO state VALUES (NULL, 0, 0, 0, 0);

    CREATE TABLE images (hash TEXT PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE evidence (id TEXT PRIMARY KEY, entry_id TEXT NOT NULL, record BLOB NOT NULL);
    CREATE INDEX evidence_by_entry ON evidence (entry_id);
    CREATE TABLE revisions (id TEXT, revision INTEGER, record BLOB NOT NULL, PRIMARY KEY (id, revision));

    CREATE TABLE entries (
        id TEXT PRIMARY KEY, position TEXT NOT NULL, app TEXT, status TEXT, pending_cautions INTEGER NOT NULL,
        record BLOB NOT NULL
    );
    CREATE INDEX entries_in_order ON entries (position);
    CREATE INDEX entries_by_status ON entries (status, position);
    CREATE INDEX entries_by_app ON entries (app, position);
    CREATE INDEX entries_by_app_and_status ON entries (app, status, position);
    CREATE INDEX entries_with_pending_cautions ON entries (position) WHERE pending_cautions;
    CREATE TABLE goals (goal TEXT, id TEXT, PRIMARY KEY (goal, id)) WITHOUT ROWID;
    CREATE INDEX goals_by_entry ON goals (id);

    -- An entry keeps its slot when it is unindexed, with no vector, so that readers who catch up learn of it.
    CREATE TABLE slots (
        slot INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, change INTEGER NOT NULL, app TEXT, kinds INTEGER, vector BLOB
    );
    CREATE INDEX slots_by_change ON slots (change);
    CREATE TABLE cards (slot INTEGER PRIMARY KEY, record BLOB NOT NULL, other_vectors BLOB NOT NULL);
    CREATE VIRTUAL TABLE keywords USING fts5(terms, content = '', tokenize = 'ascii');
    -- FTS5 can tell how many entries have a term only by reading through them all.
    CREATE TABLE frequencies (term TEXT PRIMARY KEY, entries INTEGER NOT NULL) WITHOUT ROWID
    """,
    """
    ALTER TABLE evidence ADD COLUMN giver TEXT;
    ALTER TABLE evidence ADD COLUMN second INTEGER;
    ALTER TABLE evidence ADD COLUMN recorded_until REAL;
    UPDATE evidence SET (giver, second, recorded_until) = (
        SELECT
            CASE WHEN json_extract(fact, '$.kind') IN ('demonstration', 'document', 'run')
                OR json_extract(fact, '$.title') != '' OR json_extract(fact, '$.plan') IS NOT NULL
                OR json_array_length(fact, '$.elements')
            THEN json_extract(fact, '$.contributor') END,
            strftime('%s', substr(json_extract(fact, '$.at'), 1, 19)),
            json_extract(fact, '$.span.ended_at')
        FROM (SELECT json_extract(CAST(record AS TEXT), '$.evidence') AS fact)
    );
    CREATE INDEX evidence_by_giver ON evidence (giver, second, id) WHERE giver IS NOT NULL;
    CREATE INDEX evidence_by_recording ON evidence (recorded_until) WHERE recorded_until IS NOT NULL
    """,
    "ALTER TABLE state ADD COLUMN value_key BLOB",
]
