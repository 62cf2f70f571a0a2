"""The whole check: the bot's build and files, and then each of its games."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.check.advice import advice_for_withheld
from arena_tournament.authoring.check.playing import GameCheck
from arena_tournament.authoring.check.step import Report, Step, StepFailedError, Verdict
from arena_tournament.authoring.check.subject import Subject
from arena_tournament.authoring.host import authors_host
from arena_tournament.building.steps import needs_building
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.host import Host
from arena_tournament.launch.machine import MachineError
from arena_tournament.launch.snapshot import SnapshotError, left_out_by_include
from arena_tournament.launch.snapshot_files import list_files
from arena_tournament.launch.withheld import (
    is_single_file,
    names_text,
    with_withheld_note,
    withheld_note,
)
from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.folder import PACKAGES_FOLDER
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
        _build(subject, report)
        return asyncio.run(_check_games(subject, time_limit, report, on_game))
    except StepFailedError as error:
        report(error.step)
        return False


def _build(subject: Subject, report: Report) -> None:
    entry = subject.entry
    if entry.program is None or not needs_building(entry.program):
        report(Step(Verdict.SKIPPED, "build", "it has no build command"))
        return
    try:
        failure = build_for(entry, subject.settings, subject.league)
    except MachineError:
        raise
    except ArenaError as error:
        advice = f"Make the `build` command of bot.yaml succeed in {entry.program.folder}."
        if subject.league and subject.settings.sandbox != "none":
            advice += " In a league it sees only that folder, the toolchains and the network."
        raise StepFailedError(Step(Verdict.FAILED, "build", str(error), advice)) from None
    if failure:
        advice = "Correct requirements.txt. A contest rejects a bot whose packages do not install."
        report(Step(Verdict.WARNING, "build", failure, advice))
    else:
        report(Step(Verdict.OK, "build", "up to date"))


async def _check_games(
    subject: Subject, time_limit: float, report: Report, on_game: Callable[[str], None]
) -> bool:
    passed = True
    async with authors_host(subject.settings.sandbox, subject.league) as host:
        archive = _files(host, subject, report)
        report(_confinement(host, subject.settings))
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
                    report(_with_what_was_withheld(error.step, subject))
                    passed = False
            host.retire(specs)
    return passed


def _with_what_was_withheld(step: Step, subject: Subject) -> Step:
    fault = subject.entry.program, subject.settings.lend_builtins, step.finding, step.log
    if not (note := withheld_note(*fault)):
        return step
    return step._replace(finding=with_withheld_note(*fault), advice=advice_for_withheld(note))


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
        found = list_files(program.folder, [pattern], exclude).members
        if all(name.startswith(f"{PACKAGES_FOLDER}/") for name in found):
            advice = "Correct it in bot.yaml, or make `build` produce it."
            return Step(Verdict.WARNING, "files", f"`include: {pattern}` matches no file", advice)
    members = list_files(program.folder, program.include, exclude).members.values()
    size = sum(member.status.st_size for member in members)
    finding = f"{len(members):,} in its snapshot, {-(-size // 1024):,} KB; version {version}"
    omitted = [] if is_single_file(program) else left_out_by_include(program)
    if left_out := [name for name in omitted if not _is_about_the_bot(name)]:
        finding += f"\n`include` leaves out {names_text(left_out)}"
    return Step(Verdict.OK, "files", finding)


def _is_about_the_bot(name: str) -> bool:
    return name.lower() in BOT_FILES or name.startswith(".") or name.endswith(".md")


def _confinement(host: Host, settings: Settings) -> Step:
    if host.unconfined is None:
        return Step(Verdict.OK, "sandbox", "it runs confined, as in a league")
    return Step(
        Verdict.SKIPPED,
        "sandbox",
        f"{host.unconfined}\n"
        "These limits are off: no network, no files but its own, a read-only folder, and the\n"
        "cap on scratch space. Clocks and the caps on memory and processes still hold."
        + (
            ""
            if settings.lend_builtins
            else "\nIt can load the built-in bots, which the league does not lend."
        ),
    )
