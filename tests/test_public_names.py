"""Everything on the page of public names exists, with exactly the arguments shown."""

import inspect
import re
from importlib import import_module
from pkgutil import resolve_name

import pytest

import arena_bots
import arena_tournament
from support.public_names import arguments_of, listed_names, names_used_in
from support.reference import CHECKOUT

LISTED = list(listed_names())


def has_attribute(kind, name):
    """An attribute that only instances have is found where the class assigns it."""
    if hasattr(kind, name) or name in getattr(kind, "__annotations__", ()):
        return True
    return bool(re.search(rf"self\.{name}\b[^\n(]* = ", inspect.getsource(kind)))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("module", dict.fromkeys(row[0] for row in LISTED))
def test_a_modules_names_are_as_listed(module):
    for _, name, arguments, attributes in (row for row in LISTED if row[0] == module):
        if module.startswith("arena_proto"):
            import_module(f"{module}.{name}")
        found = resolve_name(f"{module}:{name}")
        if arguments:
            assert arguments_of(found) == arguments, name
        assert [one for one in attributes if not has_attribute(found, one)] == [], name


@pytest.mark.parametrize("package", [arena_bots, arena_tournament])
def test_all_that_a_package_offers_is_listed(package):
    assert {row[1] for row in LISTED if row[0] == package.__name__} == set(package.__all__)


def test_the_docs_examples_and_starters_use_only_listed_names():
    used = names_used_in(CHECKOUT)
    assert ("arena_bots.local", "play_match") in used
    assert used - {row[:2] for row in LISTED} == set()
