"""The tables of the current format."""

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"TTAr")
#: For SQLite's `strftime`.
ISO_TIME = "'%Y-%m-%dT%H:%M:%SZ'"

_COLUMNS = {
    # The latest run's plan and, in a second row, the ladder's, if the folder has had one.
    "plan": "json TEXT NOT NULL",
    "conditions": "id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, json TEXT NOT NULL",
    "bots": "id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, name TEXT NOT NULL",
    "versions": f"""
        id INTEGER PRIMARY KEY, bot INTEGER NOT NULL, version TEXT NOT NULL, grants TEXT NOT NULL,
        entered TEXT NOT NULL DEFAULT (strftime({ISO_TIME})),
        UNIQUE (bot, version, grants)""",
    "passed_trials": """
        conditions INTEGER NOT NULL, version INTEGER NOT NULL, seconds_a_match REAL NOT NULL,
        PRIMARY KEY (conditions, version)""",
    "tables": """
        id INTEGER PRIMARY KEY, conditions INTEGER NOT NULL,
        versions TEXT NOT NULL, -- ids with commas between, by slot
        series TEXT NOT NULL, round INTEGER NOT NULL, -- '' and 0 outside any round
        wanted INTEGER NOT NULL, -- how many of its matches the latest run counts; 0 if outdated
        fresh_deals INTEGER NOT NULL DEFAULT 0, -- used up so far by a table with a remote bot
        UNIQUE (conditions, versions, series, round)""",
    # A table's matches are numbered deal * players + rotation, and a block holds a range of them.
    "blocks": """
        id INTEGER PRIMARY KEY, "table" INTEGER NOT NULL, first INTEGER NOT NULL,
        matches INTEGER NOT NULL, sandboxed INTEGER NOT NULL, ids BLOB NOT NULL,
        seats BLOB NOT NULL, ended TEXT,
        UNIQUE ("table", first)""",
    "moves": "block INTEGER PRIMARY KEY, moves BLOB NOT NULL",
}
#: By name, the statement that makes each table.
TABLES = {name: f"CREATE TABLE main.{name} ({columns})" for name, columns in _COLUMNS.items()}
