"""Feeds one seat's recorded turns to a bot, to see where it now chooses differently."""

import asyncio
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.game import IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_games.messages import turn_seed
from arena_server.player import CannotStartError
from arena_tournament.authoring.asking import Question, ask
from arena_tournament.authoring.host import authors_host, install
from arena_tournament.building.commands import build_bot
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.host import Host
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.league.bot_file import plays, resolve_bot
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Entry, Settings
from arena_tournament.model.match import StoredMatch
from arena_tournament.text.terminal import notify, printable

#: A bot that fails so often is not asked the rest: each timeout takes the whole of its clocks.
_MOST_FAILURES = 3
# A results folder may be a stranger's, so it never decides what a bot here can reach.
_STORED_GRANTS = ("move_time", "time_bank", "start_time", "memory")


class Comparison(NamedTuple):
    #: The turn's place in the match's moves.
    move: int
    question: Question
    #: An action's text, or a fault's kind and message.
    then: str
    now: str
    #: What the bot wrote during the turn.
    output: str = ""

    @property
    def differs(self) -> bool:
        return self.then != self.now


def replay_into(
    match: StoredMatch,
    seat: int | None,
    bot: str,
    league: Path | None,
    every_turn: bool,
    show: Callable[[str], None],
) -> None:
    """Without a `seat`, takes that of the bot's name. `league` may give the bot its grants.

    A turn is shown if it differs or the bot writes something, or with `every_turn`.
    """
    entry = resolve_bot(bot)
    seat = _seat_of(match, seat, entry)
    if not plays(entry, match.conditions.game):
        raise InputError(f"{entry.name} does not play {match.conditions.game}")
    settings = _settings(match, seat)
    if league is not None:
        terms = read_terms(league, entry)
        entry = replace(entry, grants=terms.grants)
        settings = replace(settings, sandbox=terms.settings.sandbox)
    turns = list(_recorded_turns(match, seat))
    build_bot(entry)
    played_by = f"which {match.bots[seat].name} played"
    show(printable(f"Match {match.id}, seat {seat}, {played_by}, into {entry.name}"))
    compared: list[Comparison] = []

    def on_turn(comparison: Comparison) -> None:
        compared.append(comparison)
        if every_turn or comparison.differs or comparison.output:
            show(_comparison_text(comparison, every_turn or comparison.differs))

    asyncio.run(_feed(entry, match.conditions.game, settings, turns, on_turn))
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


def _recorded_turns(match: StoredMatch, seat: int) -> Iterator[Comparison]:
    """Up to the seat's fault, if it has one: what follows is a stand-in's play."""
    game, record = match.conditions.rules(), match.record
    fault = next((fault for fault in record.faults if fault.seat == seat), None)
    decisions = 0
    try:
        for place, position in enumerate(replay(game, record)):
            seed = turn_seed(match.seats[seat].seed, decisions)
            question = Question(game, position.state, match.id, seed)
            if fault is not None and place == fault.move:
                yield Comparison(place, question, f"{fault.kind}: {fault.message}", "")
                return
            if place < len(record.moves) and record.moves[place][0] == seat:
                decisions += 1
                yield Comparison(place, question, record.moves[place][1], "")
    except (IllegalActionError, MalformedActionError) as error:
        raise ArenaError(f"the record of match {match.id} breaks the rules: {error}") from None


async def _feed(
    entry: Entry,
    game: str,
    settings: Settings,
    turns: list[Comparison],
    on_turn: Callable[[Comparison], None],
) -> None:
    async with authors_host(settings.sandbox) as host:
        if host.unconfined:
            notify(f"The bot runs without the sandbox: {host.unconfined}.")
        spec = bot_of(entry, game, settings, install(host, entry)).spec
        with host.pool.borrow([spec], lane=0) as (player,):
            try:
                await _ask_each(host, player, turns, on_turn)
            except CannotStartError as error:
                message, log = player.explain(str(error))
                raise ArenaError(
                    f"{entry.name} could not start: {message}\n{log}".strip()
                ) from None


async def _ask_each(
    host: Host,
    player: LaunchedPlayer,
    turns: list[Comparison],
    on_turn: Callable[[Comparison], None],
) -> None:
    move_time, time_bank = player.clocks
    assert move_time is not None
    failures = 0
    for turn in turns:
        game, state = turn.question.game, turn.question.state
        answers = await ask(player, [turn.question], time_bank)
        if failure := answers.failure:
            failures += 1
            now = f"{failure.kind}: {failure.message}"
        else:
            now = game.action_text(game.legal_actions(state)[answers.indices[0]])
            time_bank -= max(0.0, answers.seconds - move_time)
        if player.process is not None:
            player.process.read_output()
        on_turn(turn._replace(now=now, output="".join(host.pool.take_output().values()).rstrip()))
        if failures == _MOST_FAILURES:
            return


def _comparison_text(comparison: Comparison, with_position: bool) -> str:
    move, question, then, now, output = comparison
    game, state = question.game, question.state
    if comparison.differs:
        lines = [f"Move {move} differs", f"  then: {then}", f"  now:  {now}"]
    else:
        lines = [f"Move {move} is the same: {now}"]
    if with_position:
        view = game.describe_view(game.view(state, game.actor(state))).rstrip()
        lines.append(textwrap.indent(view, "    "))
    if output:
        lines.append(textwrap.indent(output, "  | ", lambda line: True))
    return printable("\n" + "\n".join(lines))


def _summary(compared: list[Comparison], turns: int) -> str:
    moves = [str(comparison.move) for comparison in compared if comparison.differs]
    text = f"\nTurns that differ: {len(moves)} of {len(compared)}"
    if moves:
        text += f" (move{'s' * (len(moves) > 1)} {', '.join(moves)})"
    if len(compared) < turns:
        text += (
            f". It failed {_MOST_FAILURES} times, so the other {turns - len(compared)} were left"
        )
    return text + "."
