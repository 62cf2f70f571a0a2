"""The results folders that a release writes for the tests."""

import shutil
import subprocess
import time
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from support.hosting import sdk_bot
from support.leagues import write_league

#: Every folder but the example's has a bot of this name.
AUTHOR = "ada"
COMPARED_MATCHES = 20
KILLED_MATCHES = 3 * 2 * 30
#: `ada` prints this, to show whose code started it.
_WITNESS = """
import arena_bots, socket
print("host:", socket.gethostname())
print("python:", sys.executable)
print("sdk:", os.path.realpath(arena_bots.__path__[0]))
"""
_SECONDS_FOR_A_BLOCK = 400


class Written(NamedTuple):
    """A folder with a league file, its bots and `results`. Tests share it, so they use copies."""

    folder: Path

    @property
    def league(self):
        return self.folder / "league.yaml"

    @property
    def results(self):
        return self.folder / "results"

    def copy_results(self, into):
        return shutil.copytree(self.results, into / "results")


def contents(folder):
    """A hash of each file in a folder, and None for each folder in it."""
    return {
        str(path.relative_to(folder)): sha256(path.read_bytes()).hexdigest()
        if path.is_file()
        else None
        for path in folder.rglob("*")
    }


def write_unseeded_league(folder, deals):
    games = [
        {"game": "hanamikoji", "deals": deals},
        {"game": "three_little_pigs", "players": 3, "deals": deals},
    ]
    write_league(folder, ["ada.py", "random", "greedy"], games)


def comparison(folder, matches):
    """The arguments that compare two equal bots, which so few matches cannot tell apart."""
    bots = folder / "ada.py", "builtin:random"
    terms = "--league", folder / "league.yaml", "--game", "hanamikoji"
    return "compare", *bots, *terms, "--max-matches", matches, "--format", "json"


def _run(release, folder):
    release.tournament("run", "league.yaml", "--out", "results", cwd=folder)


def _example(release, written, folder):
    shutil.copytree(release.source / "examples/bots", folder / "examples/bots")
    shutil.copy(release.source / "league.yaml", folder)
    _run(release, folder)


def _finished(release, written, folder):
    """A seeded league with every kind of fault, a withdrawn bot, five seats and `tables`."""
    faults = {
        AUTHOR: (29, "raise KeyError('boom')"),
        "crasher": (149, "os._exit(3)"),
        "cheater": (31, "return RawIndex(500)"),
        "sleeper": (151, "time.sleep(999)"),
    }
    for name, (rarity, deed) in faults.items():
        setup = _WITNESS if name == AUTHOR else "from arena_bots.strategy import RawIndex"
        (folder / f"{name}.py").write_text(sdk_bot(f"if turn.seed % {rarity} == 0: {deed}", setup))
    (folder / "broken.py").write_text("raise SystemExit('no model')")
    # Each timeout is waited out, so this bot alone has a short clock.
    sleeper = {"path": "sleeper.py", "move_time": "3s", "time_bank": "0s"}
    pigs = {"game": "three_little_pigs", "players": 5, "deals": 1, "tables": 3}
    pigs |= {"name": "Pigs for five", "options": {"advanced": True}}
    hanamikoji = {"game": "hanamikoji", "deals": 3, "tables": 4}
    hanamikoji |= {"bots": [AUTHOR, "cheater", "broken", "random", "greedy"]}
    bots = ["ada.py", "crasher.py", "cheater.py", sleeper, "broken.py", "random", "greedy"]
    write_league(folder, bots, [pigs, hanamikoji], seed=1, anchor={"random": 1000})
    _run(release, folder)


def _killed(release, written, folder):
    """A seeded league whose run got SIGKILL, with some matches stored and some missing."""
    gate = folder / "gate"
    gate.mkdir()
    (gate / "closed").touch()
    # The bot gets through its trial and no further, so the kill cannot come too late.
    wait = f"""
        seen.add(turn.match_id)
        while len(seen) > 4 and os.path.exists({str(gate / "closed")!r}):
            time.sleep(1)
    """
    (folder / "waiter.py").write_text(sdk_bot(wait, "seen = set()"))
    (folder / "ada.py").write_text(sdk_bot())
    bots = ["ada.py", "greedy", {"path": "waiter.py", "mounts": ["gate"]}]
    write_league(folder, bots, [{"game": "hanamikoji", "deals": 30}], seed=2, move_time="1h")

    command = [release.command, "run", "league.yaml", "--out", "results", "--workers", "1"]
    notices, deadline = folder / "notices", time.monotonic() + _SECONDS_FOR_A_BLOCK
    with (
        notices.open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as run,
    ):
        try:
            while not release.tournament("export", "results", cwd=folder, status=None).stdout:
                assert run.poll() is None and time.monotonic() < deadline, notices.read_text()
                time.sleep(1)
        finally:
            run.kill()
    (gate / "closed").unlink()


def _unseeded(release, written, folder):
    """A league with a secret key, and the outdated matches of a bot's earlier version."""
    write_unseeded_league(folder, deals=3)
    for version in (1, 2):
        (folder / "ada.py").write_text(sdk_bot(setup=f"print('version {version}')"))
        _run(release, folder)


def _comparison(release, written, folder):
    (folder / "ada.py").write_text(sdk_bot())
    write_league(folder, ["ada.py", "random"])
    release.tournament(*comparison(folder, COMPARED_MATCHES), "--out", folder / "results")


def _authors(release, written, folder):
    league = written("finished")
    shutil.copytree(
        league.folder, folder, ignore=shutil.ignore_patterns("results"), dirs_exist_ok=True
    )
    release.tournament("export", league.results, "--bot", AUTHOR, "--out", folder / "results")


WRITERS = {
    "example": _example,
    "finished": _finished,
    "killed": _killed,
    "unseeded": _unseeded,
    "comparison": _comparison,
    "authors": _authors,
}
