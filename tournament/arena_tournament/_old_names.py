"""Lets released import paths work after their modules or names have moved, with a warning."""

import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = "arena_tournament"

#: An old "module" leads to the modules that now hold its names, and an old "module:name" to the
#: one that has taken its place. All are within this package, unless they start with "arena_".
MOVED = {
    "asking": "arena_server.questions",
    "block": "model.block",
    "build": "building.commands",
    "build_batch": "building.batch",
    "build_sandbox": "building.sandbox",
    "build_state": "building.state",
    "build_tools": "building.toolchains",
    "check": "authoring.check",
    "check.advice": "authoring.check.advice",
    "check.course": "authoring.check.checking",
    "check.matches": "authoring.check.matches",
    "check.matches:Tally": "authoring.check.matches:MatchesPlayed",
    "check.playing": "authoring.check.playing",
    "check.step": "authoring.check.step",
    "check.subject": "authoring.check.subject",
    "cluster.workers:RayWorker": "cluster.ray_workers:RayWorker",
    "cluster.workers:RayWorkers": "cluster.ray_workers:RayWorkers",
    "compare": "authoring.compare",
    "compare.comparison": "authoring.compare.comparison",
    "compare.duel": "authoring.compare.duel",
    "compare.git_ref": "authoring.compare.git_ref",
    "compare.keeping": "authoring.compare.stored",
    "compare.keeping:KeptMatches": "authoring.compare.stored:StoredComparison",
    "compare.keeping:keep_matches": "authoring.compare.stored:open_stored_comparison",
    "compare.playing": "authoring.compare.comparison",
    "compare.playing:with_one_host": "cluster.placement:with_workers",
    "compare.progress": "authoring.compare.progress",
    "compare.report": "authoring.compare.report",
    "compare.tally": "authoring.compare.tally",
    "crew": "cluster.placement",
    "crew:Crew": "cluster.placement:Placement",
    "deals": "hosting.deals",
    "driver": "cluster.driver cluster.workers",
    "driver:play_blocks": "_old_names:play_blocks",
    "entrants": "hosting.bots",
    "entrants:Contender": "model.bot:Bot",
    "entrants:contender": "hosting.bots:bot_of",
    "errors": "model.errors",
    "export": "reporting.export",
    "forecast": "run.forecast",
    "forecast:forecast": "_old_names:forecast",
    "host": "hosting.host hosting.lanes launch.confinement",
    "launch.janitor:temporary_root": "launch.temporary:socket_root",
    "launch.pool": "launch.warm_players",
    "launch.pool:Pool": "launch.warm_players:WarmPlayers",
    "launch.spec": "launch.caps text.amounts",
    "launch.spec:BotSpec": "model.bot:LaunchSpec",
    "leaderboard": "reporting.leaderboard",
    "leaderboard_file": "reporting.leaderboard_file",
    "leaderboard_tables": "reporting.leaderboard_grids",
    "leaderboard_text": "reporting.leaderboard_formats",
    "league.model": "model.league model.table",
    "lineup": "run.lineup run.private_paths",
    "practice": "authoring.practice",
    "practice.commentary": "authoring.practice.commentary",
    "practice.server": "authoring.practice.server",
    "practice.setup": "authoring.practice.setup",
    "practice.shared_token": "authoring.practice.shared_token",
    "progress": "run.progress",
    "ratings.results_file": "reporting.results_file",
    "ratings.sheet": "reporting.sheet",
    "remote.tables": "run.remote_tables",
    "replay_into": "authoring.replay_into",
    "replay_into:Comparison": "authoring.replay_into:ReplayedTurn",
    "runner": "run.league_run",
    "runner:run_league": "_old_names:run_league",
    "scaffold": "authoring.new_bot",
    "spreadsheet": "text.spreadsheet",
    "store.database:FILE_NAME": "model.folder:RESULTS_FILE",
    "store.extract": "reporting.extract",
    "store.model": "model.conditions model.plan model.match",
    "store.model:Entrant": "model.version:BotVersion",
    "store.reader:Version": "store.reader:StoredVersion",
    "terminal": "text.terminal",
    "transcript": "reporting.transcript",
    "trial": "run.trials",
    "verify": "reporting.verify",
    "web.app:make_app": "_old_names:make_app",
    "web.bot_profile:BotVersion": "web.bot_profile:ListedVersion",
    "web.play.parlour": "web.play.human_matches",
    "web.play.parlour:Parlour": "web.play.human_matches:HumanMatches",
    "web.play.setup:GameOnOffer": "web.play.offer:GameOnOffer",
    "web.play.setup:games_on_offer": "web.play.offer:games_on_offer",
    "web.play.sitting": "web.play.human_match",
    "web.play.sitting:Sitting": "web.play.human_match:HumanMatch",
    "web.reel": "web.replay",
    "web.reel:Entry": "web.replay:Event",
    "web.reel:Reel": "web.replay:Replay",
    "web.reel:reel_of": "web.replay:replay_of",
    "workbench": "authoring.host",
    "workbench:install": "hosting.host:Host.install",
}

# These keep the released arguments of functions whose successors take others.


def run_league(
    league: Any, folder: Path, crew: Any, time_limit: float | None = None, remote: Any = None
) -> None:
    _load("run.league_run:play_league")(league, folder, crew, time_limit, remote)


def forecast(league: Any, folder: Path, crew: Any) -> Any:
    return _load("run.forecast:forecast")(league, folder, crew)


def make_app(folder: Path, *, logs: bool, parlour: Any, hosts: Collection[str] = ()) -> Any:
    return _load("web.app:make_site")(folder, logs=logs, human_matches=parlour, hosts=hosts)


async def play_blocks(workers: Any, blocks: Iterable[Any], on_result: Callable[..., None]) -> None:
    scheduler = _load("schedule.scheduler:InOrder")(blocks)
    await _load("cluster.driver:Driver")(scheduler, workers, on_result).run()


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    """Finds the modules of the table: a stand-in for one that is gone, or else the file itself."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != _PACKAGE:
            return None
        if old in MOVED:
            is_package = any(key.startswith(f"{old}.") for key in MOVED)
            return ModuleSpec(name, _GoneModule(name, ""), is_package=is_package)
        if _renamed_in(old) and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _ModuleWithOldNames(name, spec.origin)
            return spec
        return None


class _ModuleWithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_old_attribute, self.name.partition(".")[2])
        super().exec_module(module)


class _GoneModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        old = self.name.partition(".")[2]
        _warn(old)
        vars(module)["__getattr__"] = partial(_old_attribute, old)


def _old_attribute(old: str, name: str) -> object:
    key = f"{old}:{name}"
    if key in MOVED:
        _warn(old if old in MOVED else key)
        return _load(MOVED[key])
    homes = [import_module(_full(new)) for new in MOVED.get(old, "").split()]
    if name == "__all__" and homes:
        names = (name for home in homes for name in vars(home) if name[0] != "_")
        return [*names, *_renamed_in(old)]
    for home in homes:
        # A package's modules have their own rows, by which they are to be imported.
        if hasattr(home, name) and not name.startswith("__") and f"{old}.{name}" not in MOVED:
            _warn(old)
            return getattr(home, name)
    raise AttributeError(f"module '{_PACKAGE}.{old}' has no attribute {name!r}")


def _warn(key: str) -> None:
    """Warns the importer. One module's warnings are all alike, so Python shows them once."""
    new = " and ".join(_full(place).replace(":", ".") for place in MOVED[key].split())
    if MOVED[key].startswith("_old_names:"):
        new = "a function with other arguments"
    message = f"{_full(key).replace(':', '.')} has moved to {new}; see docs/public-names.md"
    warnings.warn(message, DeprecationWarning, stacklevel=3)


def _renamed_in(old: str) -> list[str]:
    return [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]


def _load(place: str) -> Any:
    from pkgutil import resolve_name

    return resolve_name(_full(place))


def _full(place: str) -> str:
    return place if place.startswith("arena_") else f"{_PACKAGE}.{place}"
