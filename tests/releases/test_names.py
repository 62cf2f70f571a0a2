"""What a program could import from a release, it can still import."""

import ast
import json
import subprocess
from importlib import import_module

import pytest

from support.public_names import listed_names, names_used_in
from support.reference import CHECKOUT
from support.release import release  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

#: Prints the arguments that the release has for each of the names on standard input.
DESCRIBE = """
import json, pkgutil, sys
sys.path.append(sys.argv[1])
from support.public_names import arguments_of
found = {}
for name in json.load(sys.stdin):
    try:
        found[name] = arguments_of(pkgutil.resolve_name(name))
    except (ImportError, AttributeError):
        pass
print(json.dumps(found))
"""


def defined_in(file):
    for node in ast.parse(file.read_text()).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from (name.id for name in ast.walk(target) if isinstance(name, ast.Name))


def test_every_module_still_has_every_name_that_it_defined(release):  # noqa: F811
    missing, checked = [], 0
    for file in release.site_packages.glob("arena_*/**/*.py"):
        parts = file.relative_to(release.site_packages).with_suffix("").parts
        if "starters" in parts or parts[-1] == "__main__":
            continue
        name = ".".join(parts).removesuffix(".__init__")
        module = import_module(name)
        public = [one for one in defined_in(file) if not one.startswith("_")]
        missing += [f"{name}.{one}" for one in public if not hasattr(module, one)]
        checked += len(public)
    assert missing == []
    assert checked > 500


def test_the_page_lists_all_that_its_docs_examples_and_starters_use(release):  # noqa: F811
    used = names_used_in(release.source)
    assert len(used) > 20
    assert used - {row[:2] for row in listed_names()} == set()


def test_the_listed_arguments_begin_with_the_released_ones(release):  # noqa: F811
    listed = {f"{module}:{name}": given for module, name, given, _ in listed_names() if given}
    command = [release.python, "-P", "-c", DESCRIBE, CHECKOUT / "tests"]
    released = json.loads(subprocess.check_output(command, input=json.dumps([*listed]), text=True))
    assert "arena_tournament.runner:run_league" in released
    assert [name for name in released if not listed[name].startswith(released[name][:-1])] == []
