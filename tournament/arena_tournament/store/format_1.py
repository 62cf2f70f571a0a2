"""Format 1 in the terms of the current one. Readers see it through views, and writers migrate it.

Both use the same queries, so a folder reads the same before its migration and after.
"""

import json
import sqlite3

from arena_tournament.model.plan import PlanKind
from arena_tournament.store.schema import FORMAT, TABLES

_OLD_TABLES = ("plan", "conditions", "entrants", "passed_trials", "tables")
_BOT_ID = "(SELECT min(id) FROM main.entrants WHERE name = own.name)"
#: Each has the columns of the table of its name, in their order.
_QUERIES = {
    "plan": "SELECT plan_with_kind(json) AS json FROM main.plan",
    "conditions": "SELECT id, json AS identity, json FROM main.conditions",
    "bots": "SELECT min(id) AS id, name AS identity, name FROM main.entrants GROUP BY name",
    "versions": f"SELECT id, {_BOT_ID} AS bot, version, grants, entered FROM main.entrants AS own",
    "passed_trials": """
        SELECT conditions, entrant AS version, seconds_a_match FROM main.passed_trials""",
    "tables": """
        SELECT id, conditions, entrants AS versions, '' AS series, 0 AS round, wanted,
        draws AS fresh_deals FROM main.tables""",
}
_COMPARISON_TITLE = "Comparison: "


def show_as_current(connection: sqlite3.Connection) -> None:
    """Hides the old tables behind views that last as long as the connection, and write nothing."""
    connection.create_function("plan_with_kind", 1, _plan_with_kind)
    for name, query in _QUERIES.items():
        connection.execute(f"CREATE TEMP VIEW {name} AS {query}")
    connection.execute("CREATE TEMP VIEW blocks AS SELECT *, NULL AS ended FROM main.blocks")


def migrate(connection: sqlite3.Connection) -> None:
    """Rewrites the small tables, within the caller's transaction. The matches are not touched."""
    connection.create_function("plan_with_kind", 1, _plan_with_kind)
    for name, query in _QUERIES.items():
        connection.execute(f"CREATE TEMP TABLE new_{name} AS {query}")
    for name in _OLD_TABLES:
        connection.execute(f"DROP TABLE main.{name}")
    for name in _QUERIES:
        connection.execute(TABLES[name])
        connection.execute(f"INSERT INTO main.{name} SELECT * FROM new_{name}")
        connection.execute(f"DROP TABLE new_{name}")
    connection.execute("ALTER TABLE blocks ADD COLUMN ended TEXT")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _plan_with_kind(text: str) -> str:
    """Adds the kind. Format 1 marked a comparison only by a title made of its two bots' names."""
    plan = json.loads(text)
    compares = plan["name"].startswith(_COMPARISON_TITLE)
    for board in plan["boards"]:
        names = [version["name"] for version in board["entrants"]]
        titles = [_COMPARISON_TITLE + " against ".join(order) for order in (names, names[::-1])]
        compares &= plan["name"] in titles
    return json.dumps(plan | {"kind": PlanKind.COMPARISON if compares else PlanKind.LEAGUE})
