"""The store keeps to the SQL of SQLite 3.34, which Debian 11 and RHEL 9 have."""

import ast
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena_tournament import store
from arena_tournament.model.errors import ArenaError
from arena_tournament.store.failures import DamagedStoreError, explained

NEWER_SQL = re.compile(
    r"\bRETURNING\b|ON CONFLICT DO UPDATE|DROP COLUMN|\bMATERIALIZED\b|\) STRICT\b|->>"
    r"|\b(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM|'subsec"
    r"|\b(unixepoch|timediff|format|concat|concat_ws|string_agg|unhex|octet_length|jsonb\w*)\("
    r"|\b(ceil|floor|ln|log|exp|pow|power|sqrt|sign|mod)\("
)


def test_no_statement_needs_a_newer_sqlite():
    texts = [
        (file.name, node.value)
        for file in Path(store.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert any("ON CONFLICT (" in text for _, text in texts)
    assert [(name, text) for name, text in texts if NEWER_SQL.search(text)] == []


@pytest.mark.parametrize("statement", ["FUTURE WORD", "SELECT of_the_future()"])
def test_a_statement_that_sqlite_does_not_know_is_no_damage(tmp_path, statement):
    with (
        closing(sqlite3.connect(":memory:")) as database,
        pytest.raises(ArenaError, match=rf"has SQLite {sqlite3.sqlite_version}.* 3\.34") as raised,
        explained(tmp_path),
    ):
        database.execute(statement)
    assert not isinstance(raised.value, DamagedStoreError)
