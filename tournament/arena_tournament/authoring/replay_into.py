"""Feeds one seat's recorded turns to a bot, to see where it now chooses differently."""

import asyncio
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from arena_games.game import IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_games.record import FaultKind
from arena_server.evidence import Evidence, evidence_text
from arena_server.questions import Question, ask
from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.host import authors_host
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.host import Host
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.launch.withheld import with_withheld_note
from arena_tournament.league.bot_file import plays, resolve_bot
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Entry, Settings
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.extract import WITHHELD
from arena_tournament.text.terminal import notify, printable

#: A bot that fails so often is not asked the rest: each timeout takes the whole of its clocks.
_MOST_FAILURES = 3
# A results folder may be a stranger's, so it never decides what a bot here can reach.
_STORED_GRANTS = ("move_time", "time_bank", "start_time", "memory")
#: What changes in a fault's message from one process or machine to the next: addresses and paths.
_INCIDENTAL = re.compile(r"0x[0-9a-fA-F]{6,}|(?<!\w)…?/([^\s'\"]*/)?")


class Response(NamedTuple):
    """What a bot did with a turn: an action, or a fault."""

    #: The action's text, or the fault's message.
    text: str
    fault: FaultKind | None = None
    evidence: Evidence = MappingProxyType({})

    def __str__(self) -> str:
        return f"{self.fault}: {self.text}" if self.fault else self.text

    def repeats(self, earlier: "Response") -> bool:
        if not self.fault or self.fault != earlier.fault:
            return (self.fault, self.text) == (earlier.fault, earlier.text)
        # A timeout's message only gives the clocks, and an export withholds a rival's messages.
        if self.fault is FaultKind.TIMEOUT or earlier.text == WITHHELD:
            return True
        return _INCIDENTAL.sub("", self.text) == _INCIDENTAL.sub("", earlier.text)


class ReplayedTurn(NamedTuple):
    #: The turn's place in the match's moves.
    move: int
    question: Question
    then: Response
    now: Response = Response("")
    #: What the bot wrote during the turn, and its note.
    output: str = ""

    @property
    def differs(self) -> bool:
        return not self.now.repeats(self.then)


def replay_into(
    match: StoredMatch,
    seat: int | None,
    bot: str,
    league: Path | None,
    every_turn: bool,
    show: Callable[[str], None],
) -> None:
    """Feeds a seat's turns to a bot.

    Without a `seat`, it takes that of the bot's name. `league` may give the bot its grants.

    A turn is shown if it differs, or the bot faults or writes something, or with `every_turn`.
    """
    entry = resolve_bot(bot)
    seat = _seat_of(match, seat, entry)
    if not plays(entry, match.conditions.game):
        raise InputError(f"{entry.name} does not play {match.conditions.game}")
    settings = _settings(match, seat)
    if league is not None:
        terms = read_terms(league, entry)
        entry = replace(entry, grants=terms.grants)
        sandbox, lend_builtins = terms.settings.sandbox, terms.settings.lend_builtins
        settings = replace(settings, sandbox=sandbox, lend_builtins=lend_builtins)
    turns = list(_recorded_turns(match, seat))
    build_for(entry, settings, league)
    played_by = f"which {match.bots[seat].name} played"
    show(printable(f"Match {match.id}, seat {seat}, {played_by}, into {entry.name}"))
    compared: list[ReplayedTurn] = []

    def on_turn(turn: ReplayedTurn) -> None:
        compared.append(turn)
        if every_turn or turn.differs or turn.output or turn.now.fault:
            show(_turn_text(turn, every_turn or turn.differs))

    asyncio.run(_feed(entry, match.conditions.game, settings, league, turns, on_turn))
    show(_summary(compared, len(turns)))


def _seat_of(match: StoredMatch, seat: int | None, entry: Entry) -> int:
    names = [bot.name for bot in match.bots]
    if seat is None and entry.name in names:
        return names.index(entry.name)
    if seat is None or not 0 <= seat < len(names):
        seats = ", ".join(f"{place} ({name})" for place, name in enumerate(names))
        raise InputError(f"choose the turns to feed with --seat: {seats}")
    return seat


def _settings(match: StoredMatch, seat: int) -> Settings:
    conditions, grants = match.conditions, match.bots[seat].grants
    settings = Settings(conditions.move_time, conditions.time_bank, memory=conditions.memory)
    return replace(settings, **{key: grants[key] for key in _STORED_GRANTS if key in grants})


def _recorded_turns(match: StoredMatch, seat: int) -> Iterator[ReplayedTurn]:
    """Yields the seat's turns, up to its fault if it has one: what follows is a stand-in's play."""
    game, record = match.conditions.rules(), match.record
    fault = next((fault for fault in record.faults if fault.seat == seat), None)
    decisions = 0
    try:
        for place, position in enumerate(replay(game, record)):
            question = Question(game, position.state, match.id, match.seats[seat].seed, decisions)
            if fault is not None and place == fault.move:
                evidence = match.diagnoses[seat].evidence if seat in match.diagnoses else {}
                yield ReplayedTurn(place, question, Response(fault.message, fault.kind, evidence))
                return
            if place < len(record.moves) and record.moves[place][0] == seat:
                decisions += 1
                yield ReplayedTurn(place, question, Response(record.moves[place][1]))
    except (IllegalActionError, MalformedActionError) as error:
        raise ArenaError(f"the record of match {match.id} breaks the rules: {error}") from None


async def _feed(
    entry: Entry,
    game: str,
    settings: Settings,
    league: Path | None,
    turns: list[ReplayedTurn],
    on_turn: Callable[[ReplayedTurn], None],
) -> None:
    async with authors_host(settings.sandbox, league) as host:
        if host.unconfined:
            notify(f"The bot runs without the sandbox: {host.unconfined}.")
        archive = host.install(entry, [league] if league else [])
        spec = bot_of(entry, game, settings, archive).spec
        with host.players([spec]) as (player,):
            await _ask_each(host, entry, player, turns, on_turn)


async def _ask_each(
    host: Host,
    entry: Entry,
    player: LaunchedPlayer,
    turns: list[ReplayedTurn],
    on_turn: Callable[[ReplayedTurn], None],
) -> None:
    move_time, time_bank = player.clocks
    assert move_time is not None
    failures = 0
    for turn in turns:
        game, state = turn.question.game, turn.question.state
        # The earlier turns may have been quicker this time, which must not hide a timeout.
        time_bank = min(player.clocks.time_bank, turn.then.evidence.get("time_bank", time_bank))
        answers = await ask(player, [turn.question], time_bank)
        if failure := answers.failure:
            if not failure.diagnosis.started:
                lends = player.spec.lend_builtins
                message = with_withheld_note(entry.program, lends, failure.message, failure.log)
                raise ArenaError(f"{entry.name} {message}\n{failure.log}".strip())
            failures += 1
            now = Response(failure.message, failure.kind, failure.diagnosis.evidence)
        else:
            now = Response(game.action_text(game.legal_actions(state)[answers.indices[0]]))
            time_bank -= max(0.0, answers.seconds - move_time)
        output = "".join(host.take_output().values()).rstrip()
        said = [output, *(f"note: {note}" for note in answers.notes if note)]
        on_turn(turn._replace(now=now, output="\n".join(filter(None, said))))
        if failures == _MOST_FAILURES:
            return


def _turn_text(turn: ReplayedTurn, with_position: bool) -> str:
    move, question, then, now, output = turn
    game, state = question.game, question.state
    if turn.differs:
        lines = [f"Move {move} differs", f"  then: {then}", f"  now:  {now}"]
    else:
        lines = [f"Move {move} is the same: {now}"]
    for when, response in (("then", then), ("now", now)):
        if measured := evidence_text(response.evidence):
            lines.append(f"  measured {when}: {measured}")
    if with_position:
        view = game.describe_view(game.view(state, game.actor(state))).rstrip()
        lines.append(textwrap.indent(view, "    "))
    if output:
        lines.append(textwrap.indent(output, "  | ", lambda line: True))
    return printable("\n" + "\n".join(lines))


def _summary(compared: list[ReplayedTurn], turns: int) -> str:
    moves = [str(turn.move) for turn in compared if turn.differs]
    text = f"\nTurns that differ: {len(moves)} of {len(compared)}"
    if moves:
        text += f" (move{'s' * (len(moves) > 1)} {', '.join(moves)})"
    if len(compared) < turns:
        text += (
            f". It failed {_MOST_FAILURES} times, so the other {turns - len(compared)} were left"
        )
    return text + "."
