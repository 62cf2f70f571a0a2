"""Plays teams' challenges, one at a time so that rated play goes on."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from arena_tournament.contest.ladder.entrants import Entrants
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.contest import Team
from arena_tournament.model.ladder import CHALLENGE
from arena_tournament.model.table import Round
from arena_tournament.schedule.ladder import LadderScheduler, fill_table
from arena_tournament.store.challenges import Challenge, Challenges
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.ladder_matches import LadderMatches
from arena_tournament.store.packing import unpack

#: Each is played in every rotation.
CHALLENGE_DEALS = 2


class ChallengePlay:
    def __init__(
        self, contest: ContestDatabase, entrants: Entrants, scheduler: LadderScheduler
    ) -> None:
        self._challenges, self._entrants, self._scheduler = Challenges(contest), entrants, scheduler
        self.is_busy = False
        #: They are taken in the order of their ids.
        self._last_taken = 0
        with LadderMatches(contest.folder) as results:
            # A ladder may have been killed between storing the matches and saying so.
            for challenge in self._challenges.waiting()[:1]:
                if matches := results.challenge_matches(challenge.id):
                    self._challenges.set_played(challenge.id, [match.id for match in matches])

    def start_next(self, waiting: Sequence[Challenge]) -> bool:
        """Gives the scheduler the next challenge, unless one is in play. Says whether it did."""
        while self._scheduler.lost:
            lost = self._scheduler.lost.popleft().round.number
            self._challenges.set_failed(lost, "the organiser's machine could not play it")
            self.is_busy = False
        for challenge in waiting:
            if not self.is_busy and challenge.id > self._last_taken:
                self._last_taken = challenge.id
                block = self._block_of(challenge)
                if isinstance(block, Block):
                    self._scheduler.unrated.append(block)
                    self.is_busy = True
                    return True
                self._challenges.set_failed(challenge.id, block)
        return False

    def take_result(self, block: Block, result: BlockResult) -> None:
        self._challenges.set_played(block.round.number, [one.id for one in unpack(result.packed)])
        self.is_busy = False

    def close(self) -> None:
        for challenge in self._challenges.waiting():
            self._challenges.set_failed(challenge.id, "the contest closed before it was played")

    def _block_of(self, challenge: Challenge) -> Block | str:
        """Returns the challenge's matches, or why it can have none."""
        if (board := self._entrants.boards.get(challenge.board)) is None:
            return f"the contest has no board called {challenge.board}"
        if (own := board.number_of(Team(challenge.team, "").identity)) is None:
            return f"your team has no bot that plays on {challenge.board}"
        if (opponent := board.number_of(challenge.opponent)) is None:
            return f"that bot does not play on {challenge.board}"
        if opponent == own:
            return "a bot cannot play against itself"
        if len(board.entrants) < (players := board.field.players):
            return f"too few bots have entered to fill a table of {players}"
        table = fill_table(board.field, [own, opponent], Random(challenge.id))
        numbers, round = range(CHALLENGE_DEALS * players), Round(CHALLENGE, challenge.id)
        return replace(self._entrants.block(challenge.board, table, numbers, round), budget=None)
