"""Released import paths still work, and say that they have moved."""

import subprocess
import sys
from pkgutil import resolve_name

import pytest

from arena_tournament._old_names import MOVED
from arena_tournament.cluster.placement import Placement
from arena_tournament.model.version import BotVersion


def python(source):
    command = [sys.executable, "-c", source]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def test_every_row_of_the_table_leads_somewhere_with_a_warning():
    for old in MOVED:
        sys.modules.pop(f"arena_tournament.{old}", None)
        with pytest.warns(DeprecationWarning, match="has moved to") as caught:
            resolve_name(f"arena_tournament.{old}{'' if ':' in old else ':'}")
        assert not [warning for warning in caught if "_old_names" in str(warning.message)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_old_name_is_the_very_thing_that_the_new_one_is():
    from arena_tournament.crew import Crew
    from arena_tournament.store.model import Entrant

    assert (Crew, Entrant) == (Placement, BotVersion)
    with pytest.raises(ImportError, match="Nobody"):
        from arena_tournament.crew import Nobody  # noqa: F401


@pytest.mark.parametrize(
    "statement",
    [
        "import arena_tournament.errors",
        "from arena_tournament import build_state",
        "from arena_tournament.crew import *; Crew",
        "from arena_tournament.store.reader import Version",
    ],
)
def test_a_script_is_warned_once_and_at_its_own_line(statement):
    (warning,) = (line for line in python(statement).stderr.splitlines() if line[0] != " ")
    assert warning.startswith("<string>:1: DeprecationWarning: arena_tournament.")


def test_our_own_modules_use_no_old_name():
    python(
        "import importlib, pkgutil, warnings, arena_tournament as top\n"
        "warnings.filterwarnings('error', '.*has moved to')\n"
        "for found in pkgutil.walk_packages(top.__path__, 'arena_tournament.'):\n"
        "    importlib.import_module(found.name)"
    )
