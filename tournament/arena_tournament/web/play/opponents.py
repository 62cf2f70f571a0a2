"""The bots that a person may play. The browser only names one: the results say how it starts."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_bots.builtin import builtin_location, builtin_names
from arena_server.clock import Clocks
from arena_tournament.hosting.bots import StoredBot, bot_of, stored_bot
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Entry, Settings
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.store.reader import Results

NO_CLOCK = Clocks(None)
#: In a form, it tells a bot of the league from a built-in bot of the same name.
IN_LEAGUE = "league:"


class Opponent(NamedTuple):
    name: str
    bot: StoredBot
    in_league: bool
    #: As the results know a bot of the league.
    identity: str = ""


class Opponents:
    """The built-in bots and, if `league_bots` allows, those of the league in a results folder."""

    def __init__(self, folder: Path | None, league_bots: bool) -> None:
        self._folder, self._allowed = folder, league_bots
        self._plan = Plan("")
        if folder and league_bots:
            with Results(folder, untouched=True) as results:
                self._plan = results.plan

    def built_in(self, game: str) -> list[str]:
        return [name for name in builtin_names() if builtin_location(name, game)]

    def in_league(self, game: str) -> list[str]:
        specs = self._plan.launching.specs if self._plan.launching else {}
        found = (spec for board in specs.values() for spec in board.values())
        return sorted({spec.name for spec in found if spec.game == game and not spec.remote})

    @property
    def warning(self) -> str | None:
        """Says so if the league's bots would run without the sandbox, or not at all."""
        if self._plan.launching is None:
            unknown = "These results do not say how to launch their bots, so those are not offered."
            return unknown if self._plan.boards else None
        try:
            reason = why_unconfined(self._plan.launching.sandbox)
        except ArenaError as error:
            return f"The league's bots cannot be played here: {error}."
        return f"The league's bots run without a sandbox here: {reason}." if reason else None

    def board_of(self, name: str, board: str | None, game: str | None = None) -> BoardPlan:
        """Finds a board on which the bot plays: the one named, if it is among them."""
        if not self._allowed:
            raise InputError(
                "this server offers only the built-in bots; its organiser can add the league's "
                "with --play-league-bots"
            )
        boards = [
            plan
            for plan in self._plan.boards
            if game in (None, plan.conditions.game) and any(b.name == name for b in plan.entrants)
        ]
        if not boards:
            raise InputError(f"no bot named {name!r} plays {game or 'any game'} in this league")
        return next((plan for plan in boards if plan.name == board), boards[0])

    def from_league(self, name: str, game: str, board: str | None) -> Opponent:
        """Makes a bot of the league ready to play, with its clocks and limits."""
        plan = self.board_of(name, board, game)
        assert self._folder
        bot = stored_bot(self._folder, self._plan, plan.name, name)
        try:
            why_unconfined(bot.sandbox)
        except ArenaError as error:
            raise InputError(str(error)) from error
        identity = next(one.identity for one in plan.entrants if one.name == name)
        return Opponent(name, bot, in_league=True, identity=identity)

    def find(self, choice: str, game: str, board: str | None) -> Opponent:
        """Makes a form's choice ready to play."""
        if choice.startswith(IN_LEAGUE):
            return self.from_league(choice.removeprefix(IN_LEAGUE), game, board)
        if choice not in self.built_in(game):
            choices = [*self.built_in(game), *(IN_LEAGUE + name for name in self.in_league(game))]
            raise InputError(f"the opponent must be one of {', '.join(choices)}, not {choice!r}")
        spec = bot_of(Entry(choice, builtin=choice), game, Settings()).spec
        bot = StoredBot(replace(spec, clocks=NO_CLOCK), None, "auto", ())
        return Opponent(choice, bot, in_league=False)
