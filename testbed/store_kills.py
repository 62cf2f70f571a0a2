"""Kills small leagues at each write to their store and at random moments, with readers open."""

import io
import itertools
import os
import random
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.reporting.export import write_jsonl
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from testbed.forked_run import GAME, ForkedRun, Write
from testbed.processes import processes_in, short_folder, wait_for

# Starting bots is most of a run's cost, and unpaired deals need half as many.
_LEAGUE = f"""
seed: 1
move_time: 60s
start_time: 120s
sandbox: none
paired: false
games: [{{game: {GAME}, deals: 9}}]
bots: [{{builtin: random, name: ada}}, {{builtin: random, name: ben}}]
"""
_SECONDS_BETWEEN_READINGS = 0.1
_MOST_KILLS_A_LEAGUE = 12
_EARLY_WRITES = 30
_ATTEMPTS_AT_A_WRITE = 4


class Target(NamedTuple):
    """Where a new league is killed first."""

    #: None is at a random moment.
    write: Write | None
    #: Whether a reader holds an early state of the store, which changes how the run closes it.
    held: bool


def export_of(results: Results) -> list[str]:
    text = io.StringIO()
    write_jsonl(results.matches(), text)
    return text.getvalue().splitlines()


class WatchedLeague:
    """One results folder from its first run to its last. No reading may lack an earlier match."""

    def __init__(self, league: Path, folder: Path, temporary: Path, held: bool) -> None:
        self._places, self._folder, self._held = (league, folder, temporary), folder, held
        self._seen: set[str] = set()
        self._untouched = itertools.cycle((True, False, True))
        self._readers = ExitStack()

    def run(
        self, kill_at: Write | float | None = None, traced: bool = False
    ) -> tuple[bool, ForkedRun]:
        """Runs until that write or for so many seconds, and says whether the run was killed."""
        with ForkedRun(*self._places) as run, ExitStack() as meanwhile:
            if isinstance(kill_at, Write) or traced:
                run.trace(kill_at if isinstance(kill_at, Write) else None)
            elif kill_at is not None:
                timer = threading.Timer(kill_at, run.kill)
                timer.start()
                meanwhile.callback(timer.cancel)
            # A reader that comes and goes would change the writes that are being listed.
            if not traced:
                meanwhile.enter_context(self._read_meanwhile())
            run.go_on()
            while run.wait_for_pause():
                if self._held:
                    self._hold_reader()
                run.go_on()
            killed = run.was_killed()
        self._read()
        return killed, run

    def finish(self) -> list[str]:
        """Returns the export, which a copy of the file alone must give too."""
        copy = self._folder.with_suffix(".copy")
        copy.mkdir()
        shutil.copy(self._folder / RESULTS_FILE, copy)
        self._readers.close()
        with Results(self._folder) as results, Results(copy) as copied:
            export = export_of(results)
            assert results.complete, "the league is incomplete"
            assert export_of(copied) == export, "a copy of the file lacks matches"
        assert self._seen <= set(export), "a match was lost or changed"
        return export

    def _hold_reader(self) -> None:
        results = self._readers.enter_context(Results(self._folder))
        first = export_of(results)

        def check() -> None:
            assert export_of(results) == first, "a reader's state changed under it"

        self._readers.callback(check)

    def _read(self) -> None:
        export: list[str] = []
        with (
            suppress(NoResultsError),
            Results(self._folder, untouched=next(self._untouched)) as results,
        ):
            export = export_of(results)
        assert self._seen <= set(export), "a stored match was lost"
        self._seen = set(export)

    @contextmanager
    def _read_meanwhile(self) -> Iterator[None]:
        def read() -> None:
            while not over.wait(_SECONDS_BETWEEN_READINGS):
                self._read()

        over = threading.Event()
        with ThreadPoolExecutor(1) as thread:
            reading = thread.submit(read)
            try:
                yield
            finally:
                over.set()
            reading.result()


class StoreSoak:
    def __init__(self, folder: Path, temporary: Path) -> None:
        self._folder, self._temporary = folder, temporary
        (folder / "league.yaml").write_text(_LEAGUE)
        self._numbers, self._lock = itertools.count(), threading.Lock()
        self.kills = self.leagues = 0
        with self._league(held=False) as unbroken:
            began = time.monotonic()
            unbroken.run()
            self._seconds = time.monotonic() - began
            self.export = unbroken.finish()
        assert self.export and '"fault": {' not in "".join(self.export)

    def targets(self) -> list[Target]:
        """Lists every write of a run, and of the end of one that has a reader in its way."""
        found = {}
        for held in (False, True):
            with self._league(held) as league:
                found[held] = league.run(traced=True)[1].writes()
                assert league.finish() == self.export, "the exports differ"
        pairs = zip(found[False], found[True], strict=False)
        same = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return [
            *(Target(write, held=write.number % 3 == 0) for write in found[False][:same]),
            *(Target(write, held) for held, writes in found.items() for write in writes[same:]),
        ]

    def break_league(self, target: Target, random_kills: int, seed: float) -> int:
        """Kills a new league at its target and at random, lets it finish, and counts the kills."""
        rng, kills = random.Random(seed), 0
        moments: list[Write | float] = [target.write] if target.write else []
        moments += [self._random_moment(rng) for _ in range(random_kills)]
        with self._league(target.held) as league:
            try:
                for moment in (*moments, None):
                    if not league.run(moment)[0]:
                        break
                    kills += 1
                assert league.finish() == self.export, "the exports differ"
            except Exception as error:
                error.add_note(f"in {target}, after {kills} of the kills at {moments}")
                raise
        with self._lock:
            self.kills += kills
            self.leagues += 1
        return kills

    def _random_moment(self, rng: random.Random) -> Write | float:
        # Time alone would seldom find a write, such as those that repair what a kill has left.
        if rng.random() < 1 / 3:
            return Write("pwrite64", rng.randint(1, _EARLY_WRITES))
        # The store is opened early, and an early kill is cheap.
        return rng.random() ** 2 * self._seconds

    @contextmanager
    def _league(self, held: bool) -> Iterator[WatchedLeague]:
        place = self._folder / str(next(self._numbers))
        place.mkdir()
        yield WatchedLeague(self._folder / "league.yaml", place / "results", self._temporary, held)
        shutil.rmtree(place)


def soak_store(kills: int, side_by_side: int = 3, seed: int = 0) -> str:
    """Makes so many kills: up to a third at writes, and so at each write if they are enough.

    Raises `AssertionError` if anything is lost or left behind.
    """
    with short_folder() as folder, short_folder() as temporary:
        soak, rng = StoreSoak(folder, temporary), random.Random(seed)
        writes = soak.targets()
        left = chosen = rng.sample(writes, min(len(writes), kills // 3))
        with ThreadPoolExecutor(side_by_side) as threads:

            def break_leagues(targets: list[Target], quotas: list[int]) -> list[int]:
                seeds = [rng.random() for _ in targets]
                return list(threads.map(soak.break_league, targets, quotas, seeds))

            # A passing reader can keep a run from its last writes, so a miss is tried again.
            for _ in range(_ATTEMPTS_AT_A_WRITE):
                made = break_leagues(left, [2] * len(left))
                left = [target for target, count in zip(left, made, strict=True) if not count]
            while soak.kills < kills:
                whole, rest = divmod(kills - soak.kills, _MOST_KILLS_A_LEAGUE)
                quotas = [_MOST_KILLS_A_LEAGUE] * whole + [rest] * bool(rest)
                break_leagues([Target(None, rng.random() < 0.5) for _ in quotas], quotas)
        wait_for(lambda: not processes_in(temporary), "the runs' processes to end", 60)
        assert not os.listdir(temporary), f"left behind: {os.listdir(temporary)}"
    return (
        f"{soak.kills} kills without Ray, at {len(chosen) - len(left)} of a run's {len(writes)} "
        f"writes and at random: all {soak.leagues} leagues gave the same {len(soak.export)} matches"
    )
