"""The steps in which the bot runs, for one game."""

import asyncio
from collections.abc import Sequence
from statistics import mean
from time import monotonic

from arena_games.chance import KeyedLuck
from arena_games.game import AnyGame
from arena_games.match import Match
from arena_games.registry import game_class
from arena_server.causes import Cause, cause_of
from arena_server.evidence import evidence_text
from arena_server.player import CannotStartError
from arena_server.questions import Failure, Question, ask
from arena_tournament.authoring.check.advice import advice_for_fault, advice_for_start
from arena_tournament.authoring.check.matches import KEY, play_matches
from arena_tournament.authoring.check.step import Report, Step, StepFailedError, Verdict
from arena_tournament.hosting.deals import fixture
from arena_tournament.launch.machine import MachineError
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Board
from arena_tournament.text.amounts import counted, size_text

_SINGLE_TURNS = 8
_SECONDS_FOR_TURNS = 2.0
_LARGEST_BATCH = 64
#: Beyond this share of a limit, a slower or busier machine may take a bot over it.
_NEAR = 0.8
#: The machine is busy if the bot has waited for a core so long, and for such a share of its turns.
_LEAST_WAIT, _BUSY_SHARE = 1.0, 0.25
# The numbers of these steps' deals, apart from those of the whole matches.
_SINGLES_DEAL, _FIRST_BATCH_DEAL = 1000, 2000


class GameCheck:
    """The steps of one game. Each step reports what it found, or raises `StepFailedError`."""

    def __init__(self, bot: LaunchedPlayer, batch: int, report: Report) -> None:
        self._bot, self._batch, self._report = bot, batch, report
        self._single_seconds: list[float] = []
        self._decisions, self._seconds = 0, 0.0
        self._peak_memory = 0

    async def run(
        self, boards: Sequence[Board], opponents: Sequence[LaunchedPlayer], time_limit: float
    ) -> None:
        games = [game_class(board.game)(board.players, board.options) for board in boards]
        try:
            await self._play(games, opponents, time_limit)
        finally:
            self._report_waiting()
        self._report_time()
        self._report_memory()

    async def _play(
        self, games: Sequence[AnyGame], opponents: Sequence[LaunchedPlayer], time_limit: float
    ) -> None:
        await self._start()
        await self._single_turns(games[0])
        await self._batches(games[0])
        if self._bot.connection and self._bot.connection.one_match_at_a_time:
            # The match of the single turns will never end.
            self._bot.stop()
        await _start_opponents(opponents)
        end = monotonic() + time_limit
        for place, game in enumerate(games):
            share = (end - monotonic()) / (len(games) - place)
            await self._matches(game, opponents[: game.players - 1], monotonic() + share)

    async def _start(self) -> None:
        bot = self._bot
        try:
            connection = await bot.connect()
        except CannotStartError as error:
            message, log = bot.explain(error.reason)
            has_started = error.reason.cause in (Cause.WRONG_GAME, Cause.NO_HELLO)
            if has_started:
                self._report(Step(Verdict.OK, "start-up", "its command runs"))
            advice = advice_for_start(cause_of(message), log, bot.spec)
            name = "Hello" if has_started else "start-up"
            raise StepFailedError(Step(Verdict.FAILED, name, message, advice, log)) from None
        finding = f"{_duration(bot.start_seconds)} of the {bot.spec.start_time:g} s allowed"
        advice = "Load less at the start, or ask the organiser for a longer `start_time`."
        self._report_share("start-up", finding, bot.start_seconds / bot.spec.start_time, advice)
        games = ", ".join(connection.games) or "any game"
        turns = counted(connection.max_batch, "turn")
        if connection.one_match_at_a_time:
            turns = "one match"
        self._report(Step(Verdict.OK, "Hello", f"plays {games}; takes {turns} at a time"))

    async def _single_turns(self, game: AnyGame) -> None:
        """Asks one seat's turns of one match, in order, so that a bot may keep state."""
        seat = _Seat(game, _SINGLES_DEAL)
        times, time_bank = self._single_seconds, self._bot.clocks.time_bank
        while len(times) < _SINGLE_TURNS and sum(times) < _SECONDS_FOR_TURNS:
            if (question := seat.question()) is None:
                break
            answers = await ask(self._bot, [question], time_bank)
            self._pass_or_fail("single turns", answers.failure)
            seat.play(answers.indices[0])
            times.append(answers.seconds)
            time_bank -= max(0.0, answers.seconds - self._move_time)
        self._report(Step(Verdict.OK, "single turns", f"answered {len(times)}"))

    async def _batches(self, game: AnyGame) -> None:
        assert self._bot.connection
        if self._batch == 1 or self._bot.connection.max_batch == 1:
            reason = "the league sends" if self._batch == 1 else "its Hello asks for"
            self._report(Step(Verdict.SKIPPED, "batches", f"{reason} one turn at a time"))
            return
        affordable = max(2, int(self._move_time / max(self._single_seconds)))
        size = min(self._batch, self._bot.connection.max_batch, _LARGEST_BATCH, affordable)
        seats = (_Seat(game, _FIRST_BATCH_DEAL + number) for number in range(size))
        questions = [question for seat in seats if (question := seat.question())]
        # A batch that is answered only in part must not be waited for as long as all its turns.
        patience = max(self._move_time, 4 * len(questions) * max(self._single_seconds))
        answers = await ask(self._bot, questions, self._bot.clocks.time_bank, patience)
        self._pass_or_fail("batches", answers.failure)
        finding = f"answered {len(questions)} turns at once in {_duration(answers.seconds)}"
        self._report(Step(Verdict.OK, "batches", finding))

    async def _matches(
        self, game: AnyGame, opponents: Sequence[LaunchedPlayer], deadline: float
    ) -> None:
        name = f"{game.players} players"
        played = await play_matches(game, [self._bot, *opponents], self._batch, deadline)
        self._pass_or_fail(name, played.failure)
        self._decisions += played.decisions
        self._seconds += played.seconds
        options = "".join(f", {key}: {value}" for key, value in game.options.items())
        if self._bot.pace.singly:
            finding = "a batch ran late or was lost, and its turns were asked again singly"
            advice = "This costs no match, only a restart. A lower `max_batch` in Hello avoids it."
            self._report(Step(Verdict.WARNING, name, finding, advice))
            self._bot.pace.singly = False
        if played.finished:
            matches = counted(played.finished, "whole match", "whole matches")
            finding = f"{matches} against random{options}"
            self._report(Step(Verdict.OK, name, finding))
        else:
            finding = (
                f"no fault in {counted(played.decisions, 'turn')}, but no time for a whole match"
            )
            self._report(Step(Verdict.WARNING, name, finding, "Give a longer --time-limit."))

    def _report_waiting(self) -> None:
        waited, charged = self._bot.waited, self._bot.charged
        if waited > max(_LEAST_WAIT, _BUSY_SHARE * (waited + charged)):
            finding = (
                f"it is busy: the bot spent {waited / (waited + charged):.0%} of its turns "
                "waiting for a core, which is not charged"
            )
            advice = "Check again on an idle machine, if the bot watches the clock."
            self._report(Step(Verdict.WARNING, "machine", finding, advice))

    def _report_time(self) -> None:
        usual = self._seconds / self._decisions if self._decisions else mean(self._single_seconds)
        slowest = max(self._single_seconds)
        finding = (
            f"{_duration(usual)} a move on average; the slowest single turn took "
            f"{_duration(slowest)} of the {self._move_time:g} s allowed"
        )
        advice = "Leave a margin: time beyond the move time comes out of the match's time bank."
        self._report_share("time", finding, max(usual, slowest) / self._move_time, advice)

    def _report_memory(self) -> None:
        cap = self._bot.spec.memory
        finding = f"{size_text(self._peak_memory)} at most, of the {size_text(cap)} allowed"
        advice = "Keep less in memory: in a league one process plays many more matches."
        self._report_share("memory", finding, self._peak_memory / cap, advice)

    def _report_share(self, name: str, finding: str, share: float, advice: str) -> None:
        if share > _NEAR:
            self._report(Step(Verdict.WARNING, name, finding, advice))
        else:
            self._report(Step(Verdict.OK, name, finding))

    @property
    def _move_time(self) -> float:
        assert self._bot.clocks.move_time is not None
        return self._bot.clocks.move_time

    def _pass_or_fail(self, name: str, failure: Failure | None) -> None:
        bot = self._bot
        if failure is not None:
            finding, advice = (
                f"{failure.kind}: {failure.message}",
                advice_for_fault(failure, bot.spec),
            )
            shown = failure.log, failure.question, evidence_text(failure.diagnosis.evidence)
            step = Step(Verdict.FAILED, name, finding, advice, *shown)
            raise StepFailedError(step)
        bot.inspect()
        if bot.connection is not None and (cap := bot.connection.offence):
            raise StepFailedError(
                Step(Verdict.FAILED, name, cap, advice_for_start(cause_of(cap), "", bot.spec))
            )
        if bot.process is not None:
            self._peak_memory = max(self._peak_memory, bot.process.peak_memory)


class _Seat:
    """The bot's seat in a match whose other seats move at random."""

    def __init__(self, game: AnyGame, number: int) -> None:
        dealt = fixture(KEY, number, game.players, paired=False)
        self._match = Match(game, dealt.deal_key)
        self._luck = KeyedLuck(dealt.deal_key, "\0other seats")
        self._id, self._seat = dealt.match_id, number % game.players
        self._seed, self._decisions = dealt.seeds[self._seat], 0

    def question(self) -> Question | None:
        match = self._match
        while not match.over and match.seat != self._seat:
            match.play(self._luck.randrange(len(match.legal_actions)))
        if match.over:
            return None
        return Question(match.game, match.state, self._id, self._seed, self._decisions)

    def play(self, index: int) -> None:
        self._decisions += 1
        self._match.play(index)


async def _start_opponents(opponents: Sequence[LaunchedPlayer]) -> None:
    starts = (opponent.connect() for opponent in opponents)
    outcomes = await asyncio.gather(*starts, return_exceptions=True)
    for opponent, outcome in zip(opponents, outcomes, strict=True):
        if isinstance(outcome, MachineError):
            raise outcome
        if isinstance(outcome, BaseException):
            message, log = opponent.explain(str(outcome))
            text = f"the check's own opponent could not start: {message}\n{log}"
            raise ArenaError(text.strip()) from outcome


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
