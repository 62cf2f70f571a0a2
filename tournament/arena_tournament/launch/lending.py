"""`lend_builtins: false`: what a sandbox shows in the place of the built-in bots but `random`."""

import shutil
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena_bots import builtin
from arena_games.registry import game_locations

NOT_LENT = "the league lends no built-in bot but `random` (`lend_builtins: false`)"
_LENT_BOT = "random"
_LENT_FILES = ("__init__.py", "__main__.py", "random.py")
_REFUSAL = f"raise ImportError({NOT_LENT!r})\n"
_PACKAGE = Path(builtin.__file__).parent
#: Where a folder that a sandbox shows may hold another installation of the package.
_PLACES_OF_COPIES = (
    "",
    "bots/",
    "*-packages/",
    "python*/*-packages/",
    "lib*/python*/*-packages/",
    "*/lib*/python*/*-packages/",
    "envs/*/lib*/python*/*-packages/",
)
_SYSTEM = Path("/usr")


class Refusals:
    """Modules that refuse to be imported, written into new folders within `folder`."""

    def __init__(self, folder: Path) -> None:
        self._ours, self._package = folder / "builtin", folder / "package"
        self._empty = folder / "empty"
        self._module = self._package / "__init__.py"
        for made in (self._ours, self._package, self._empty):
            made.mkdir()
        self._module.write_text(_REFUSAL)
        for source in _PACKAGE.iterdir():
            if source.name in _LENT_FILES:
                shutil.copyfile(source, self._ours / source.name)
            elif source.suffix == ".py" or (source / "__init__.py").is_file():
                (self._ours / f"{source.stem}.py").write_text(_REFUSAL)

    def replacements(self, readable: Iterable[Path]) -> dict[Path, Path]:
        """Returns, by real path, what a sandbox that shows `readable` must show instead."""
        copies = [copy for place in (_SYSTEM, *readable) for copy in _copies_in(place)]
        replaced = dict.fromkeys([_PACKAGE, *copies], self._ours)
        for path in _other_packages_bots():
            if path.is_dir():
                replaced[path] = self._package
            else:
                replaced |= {path: self._module, path.with_name("__pycache__"): self._empty}
        return {path.resolve(): shown for path, shown in replaced.items() if path.exists()}


@cache
def _copies_in(place: Path) -> list[Path]:
    return [
        copy for within in _PLACES_OF_COPIES for copy in place.glob(f"{within}arena_bots/builtin")
    ]


@cache
def _other_packages_bots() -> list[Path]:
    """Lists the modules of other packages' built-in bots, except those that a game needs."""
    games = game_locations()
    withheld: set[str] = set()
    needed = {_module_of(location) for location in games.values()}
    for name in builtin.builtin_names():
        for location in filter(None, (builtin.builtin_location(name, game) for game in games)):
            (needed if name == _LENT_BOT else withheld).add(_module_of(location))
    paths = []
    for module in sorted(withheld):
        is_ours = module.startswith(f"{builtin.__name__}.")
        if is_ours or any(f"{other}.".startswith(f"{module}.") for other in needed):
            continue
        if (spec := find_spec(module)) and spec.origin:
            file = Path(spec.origin)
            paths.append(file.parent if spec.submodule_search_locations else file)
    return paths


def _module_of(location: str) -> str:
    return location.partition(":")[0]
