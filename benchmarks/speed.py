"""Measures the platform's own cost: each part runs real leagues and prints a table."""

import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from benchmarks.bare_stream import bare_rate
from benchmarks.league_run import Run, python_bots, random_bots, run_league
from benchmarks.peers import fastchess_rate, kaggle_rate
from benchmarks.stages import stage_costs
from testbed.processes import TOURNAMENT
from testbed.simulated_workers import driver_rate

from arena_tournament.authoring.new_bot import write_starter
from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.league import Settings

Figure = TypeVar("Figure")

_READER = """
from arena_bots import run
def choose(turn):
    list(turn.observation.history)
    return turn.rng.choice(turn.legal_actions)
run(choose)
"""
_THINKING_SECONDS = 0.002
_THINKER = f"""
from time import thread_time
from arena_bots import run
def choose(turn):
    until = thread_time() + {_THINKING_SECONDS}
    while thread_time() < until:
        pass
    return turn.rng.choice(turn.legal_actions)
run(choose)
"""
_RUST_RANDOM = """
pub fn choose(turn: &crate::arena::Turn) -> usize {
    (turn.seed % turn.action_count) as usize
}
"""
#: It outlasts the benchmark, since the crates take minutes to compile.
_RUST_FOLDER = Path.home() / ".cache/tabletop-arena/rust-benchmark"
_BOTS = {"`random`": "", "reading the observation": _READER}
_DEALS = {"hanamikoji": 80_000, "three_little_pigs": 25_000}


class Options(NamedTuple):
    repeats: int = 3
    fastchess: Path | None = None
    kaggle_python: Path | None = None


def in_folder(measure: Callable[[Path], Figure]) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        return measure(Path(folder))


def spread(values: Sequence[float], style: str = ",.0f") -> str:
    """The median, with the least and the greatest."""
    median = f"{statistics.median(values):{style}}"
    return f"{median} ({min(values):{style}} to {max(values):{style}})" if values[1:] else median


def ratios(over: Sequence[float], under: Sequence[float]) -> str:
    return spread([a / b for a, b in zip(over, under, strict=True)], ".2f")


def _build_rust_bot() -> Path:
    """Builds the Rust starter, with a strategy that decodes nothing, and returns its folder."""

    def write(scratch: Path) -> None:
        write_starter(scratch / "bot", "rust", "hanamikoji").write_text(_RUST_RANDOM)
        shutil.copytree(scratch / "bot", _RUST_FOLDER, dirs_exist_ok=True)

    in_folder(write)
    built = subprocess.run([TOURNAMENT, "build", _RUST_FOLDER], capture_output=True, text=True)
    if built.returncode:
        raise SystemExit(f"the Rust bot was not built:\n{built.stderr}")
    return _RUST_FOLDER


def _league(
    game: str, deals: int, source: str | Path = "", workers: int | None = None, **settings: Any
) -> Run:
    """Plays two bots: those of a folder, of a Python source, or else `random`."""

    def measure(folder: Path) -> Run:
        if isinstance(source, Path):
            bots = [{"path": str(source), "name": f"bot{number}"} for number in range(2)]
        else:
            bots = python_bots(folder, source) if source else random_bots(2)
        league = {"games": [{"game": game, "deals": deals}], "bots": bots, **settings}
        run = run_league(folder, league, workers)
        assert not run.faults
        return run

    return in_folder(measure)


def in_turn(
    measures: Mapping[str, Callable[[], Figure]], repeats: int
) -> defaultdict[str, list[Figure]]:
    """Takes the measures in turn, so that a drift of the machine's speed falls on all alike."""
    figures = defaultdict(list)
    for _ in range(repeats):
        for name, measure in measures.items():
            figures[name].append(measure())
    return figures


def rates(options: Options) -> None:
    """Measures both games beside the peers, and where a decision's time goes."""
    runs: defaultdict[str, list[Run]] = defaultdict(list)

    def ours(name: str, game: str, source: str | Path) -> Callable[[], float]:
        def measure() -> float:
            runs[name].append(_league(game, _DEALS[game], source))
            return runs[name][-1].steady_rate

        return measure

    games: dict[str, tuple[str, str | Path]] = {
        f"{game}, {kind}": (game, source) for game in _DEALS for kind, source in _BOTS.items()
    }
    if shutil.which("cargo"):
        games["hanamikoji, Rust bots that do not think"] = ("hanamikoji", _build_rust_bot())
    else:
        print("The Rust bots are left out, since `cargo` is not on PATH.\n")
    measures = {name: ours(name, *league) for name, league in games.items()}
    batch = Settings().batch
    measures[f"bare gRPC stream, {batch:,} turns a message"] = lambda: bare_rate(batch, 3)
    if binary := options.fastchess:
        measures["fastchess"] = lambda: in_folder(lambda f: fastchess_rate(binary, f))
    if python := options.kaggle_python:
        measures["Kaggle over HTTP"] = lambda: in_folder(lambda f: kaggle_rate(python, f, True))
        measures["Kaggle in-process"] = lambda: in_folder(lambda f: kaggle_rate(python, f, False))
    figures = in_turn(measures, options.repeats)
    peers = [name for name in ("fastchess", "Kaggle over HTTP") if name in figures]
    print("| | Decisions a second |", *(f"Times {peer} |" for peer in peers))
    print("|---|--:|" + "--:|" * len(peers))
    for name, values in figures.items():
        times = (f"{ratios(values, figures[peer])} |" for peer in peers)
        print(f"| {name} | {spread(values)} |", *times)

    print("\n| µs of CPU a decision | Starts and ends | Rules | Encoding | Store |", end=" ")
    print("Transport | Bot | Ray | Start-up | Peak memory | Bytes a match |\n|---|" + "--:|" * 10)
    for name, (game, _) in games.items():
        run, stages = runs[name][-1], stage_costs(game)
        whole = run.cores_used / run.steady_rate * 1e6
        bots, workers, others = (whole * share for share in run.cpu_shares.values())
        costs = (*stages, workers - sum(stages), bots, others)
        print(
            f"| {name} |",
            *(f"{cost:.1f} |" for cost in costs),
            f"{run.seconds - run.decisions / run.steady_rate:.1f} s | {run.memory / 1e6:.0f} MB |",
            f"{run.stored_bytes / run.matches:.0f} |",
        )


def single(options: Options) -> None:
    """Measures one worker with `batch: 1`, beside a bare stream."""
    measures = {
        "bare": lambda: bare_rate(1, 5),
        "ours": lambda: _league("hanamikoji", 1500, workers=1, batch=1).steady_rate,
    }
    bare, ours = in_turn(measures, options.repeats).values()
    print(f"One turn at a time: {spread(ours)} decisions a second; a bare stream {spread(bare)}.")
    print(f"Ratio: {ratios(ours, bare)}.")


def thinking(options: Options) -> None:
    """Measures bots that use 2 ms of CPU a move, with one worker and with two."""
    measures = {
        "one": lambda: _league("hanamikoji", 200, _THINKER, workers=1),
        "two": lambda: _league("hanamikoji", 400, _THINKER, workers=2),
    }
    one, two = in_turn(measures, options.repeats).values()
    gain = ratios([run.steady_rate for run in two], [run.steady_rate for run in one])
    share = spread([run.cpu_shares["bots"] for run in two], ".1%")
    print(f"Two workers are {gain} times as fast as one, and {share} of the CPU goes to the bots.")


def field(options: Options) -> None:
    """Measures 60 bots with 50 deals a table, start-up included, beside the steady rate of two."""
    league = {"games": [{"game": "hanamikoji", "deals": 50}], "bots": random_bots(60)}
    two = _league("hanamikoji", _DEALS["hanamikoji"])
    sixty = in_folder(lambda folder: run_league(folder, league))
    print(
        f"60 bots: {sixty.matches:,} matches in {sixty.seconds:.0f} s, {sixty.whole_rate:,.0f} "
        f"decisions a second, {sixty.whole_rate / two.steady_rate:.2f} of the two-bot rate, in "
        f"{sixty.memory / 1e9:.1f} GB on {usable_cores()} cores."
    )


def scale(options: Options) -> None:
    """Measures leagues of 100,000 to 1,000,000 matches."""
    small, large = (_league("hanamikoji", matches // 2) for matches in (100_000, 1_000_000))
    print("| Matches | Time | Peak memory | Bytes a match |\n|--:|--:|--:|--:|")
    for run in (small, large):
        print(
            f"| {run.matches:,} | {run.seconds:.0f} s | {run.memory / 1e6:.0f} MB "
            f"| {run.stored_bytes / run.matches:.0f} |"
        )
    print(f"| ratio | {large.seconds / small.seconds:.1f} | {large.memory / small.memory:.2f} | |")


def driver(options: Options) -> None:
    """Measures the driver and the store, fed by simulated workers."""
    figures = [in_folder(driver_rate) for _ in range(options.repeats)]
    print(f"The driver and the store take {spread(figures)} matches a second, in blocks of 100.")
