"""The history's tables. A release may append a migration, and never changes an earlier one."""

# "aiHi", which tells our file from any other SQLite file.
APPLICATION_ID = 0x61694869

# `PRAGMA user_version` counts those that were applied.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE exchanges (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
            request TEXT, folder TEXT, shell TEXT, decision TEXT, origin TEXT,
            stands_alone INTEGER, has_secret INTEGER, status INTEGER,
            command TEXT, proposed TEXT, description TEXT, risk TEXT, reasons TEXT,
            backend TEXT, model TEXT, input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL,
            model_seconds REAL, run_seconds REAL, reply TEXT, output TEXT
        )""",
        # Shown commands say nothing about what the user wants, and scripts show thousands.
        """CREATE INDEX repeats ON exchanges (request, folder, shell)
            WHERE command != '' AND decision != 'shown'""",
        """CREATE INDEX edits ON exchanges (shell, id, request, command)
            WHERE origin = 'edit' AND status = 0 AND has_secret = 0 AND undone = 0""",
        # Case-folded, and apart from the long rows, so that a search reads little.
        "CREATE TABLE searchable (id INTEGER PRIMARY KEY, text TEXT NOT NULL)",
        # Waiting records that are stored, but whose files may not be deleted yet.
        "CREATE TABLE taken_in (name TEXT)",
    ),
)
