"""The whole check: the bot's build and files, and then each of its games."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from arena_tournament.authoring.check.playing import GameCheck
from arena_tournament.authoring.check.step import Report, Step, StepFailedError, Verdict
from arena_tournament.authoring.check.subject import Subject
from arena_tournament.authoring.host import authors_host
from arena_tournament.building.commands import build_bot
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.host import Host
from arena_tournament.launch.snapshot import SnapshotError
from arena_tournament.launch.snapshot_files import list_files
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry, Program, Settings

#: The opponents are not under test, so a league's tight clocks must not trip them.
_OPPONENTS_SETTINGS = Settings(move_time=60, start_time=120)


def check_bot(
    subject: Subject, time_limit: float, report: Report, on_game: Callable[[str], None]
) -> bool:
    """Checks a bot, and returns whether it passed.

    Each game's whole matches stop after about `time_limit` seconds.
    """
    try:
        _build(subject.entry, report)
        return asyncio.run(_check_games(subject, time_limit, report, on_game))
    except StepFailedError as error:
        report(error.step)
        return False


def _build(entry: Entry, report: Report) -> None:
    if entry.program is None or not entry.program.build:
        report(Step(Verdict.SKIPPED, "build", "it has no build command"))
        return
    try:
        build_bot(entry)
    except ArenaError as error:
        advice = f"Make the `build` command of bot.yaml succeed in {entry.program.folder}."
        raise StepFailedError(Step(Verdict.FAILED, "build", str(error), advice)) from None
    report(Step(Verdict.OK, "build", "up to date"))


async def _check_games(
    subject: Subject, time_limit: float, report: Report, on_game: Callable[[str], None]
) -> bool:
    passed = True
    async with authors_host(subject.settings.sandbox) as host:
        archive = _files(host, subject, report)
        report(_confinement(host))
        for game, boards in subject.boards.items():
            on_game(game)
            specs = [bot_of(subject.entry, game, subject.settings, archive).spec]
            specs += [
                bot_of(Entry(f"random {seat}", "random"), game, _OPPONENTS_SETTINGS).spec
                for seat in range(1, max(board.players for board in boards))
            ]
            with host.players(specs) as (bot, *opponents):
                try:
                    check = GameCheck(bot, subject.settings.batch, report)
                    await check.run(boards, opponents, time_limit)
                except StepFailedError as error:
                    report(error.step)
                    passed = False
            host.retire(specs)
    return passed


def _files(host: Host, subject: Subject, report: Report) -> Path | None:
    program = subject.entry.program
    exclude = [subject.league] if subject.league else []
    try:
        archive = host.install(subject.entry, exclude)
    except SnapshotError as error:
        raise StepFailedError(Step(Verdict.FAILED, "files", str(error))) from None
    if program is not None and archive is not None:
        report(_snapshot_step(program, archive.stem, exclude))
    return archive


def _snapshot_step(program: Program, version: str, exclude: list[Path]) -> Step:
    for pattern in program.include:
        if not list_files(program.folder, [pattern], exclude).members:
            advice = "Correct it in bot.yaml, or make `build` produce it."
            return Step(Verdict.WARNING, "files", f"`include: {pattern}` matches no file", advice)
    members = list_files(program.folder, program.include, exclude).members.values()
    size = sum(member.status.st_size for member in members)
    finding = f"{len(members):,} in its snapshot, {-(-size // 1024):,} KB; version {version}"
    return Step(Verdict.OK, "files", finding)


def _confinement(host: Host) -> Step:
    if host.unconfined is None:
        return Step(Verdict.OK, "sandbox", "it runs confined, as in a league")
    return Step(
        Verdict.SKIPPED,
        "sandbox",
        f"{host.unconfined}\n"
        "These limits are off: no network, no files but its own, a read-only folder, and the\n"
        "cap on scratch space. Clocks and the caps on memory and processes still hold.",
    )
