"""Plays a block lane by lane, and keeps it within its time budget."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from arena_games.game import AnyGame
from arena_server.causes import Cause, Diagnosis
from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.table import Budget, play_table
from arena_tournament.hosting.deals import Fixture, fixture
from arena_tournament.model.block import Block
from arena_tournament.model.match import PackedBlock, PlayedMatch, PlayedSeat
from arena_tournament.store.packing import PackedMatch, join_matches, pack_finished, pack_match

_WRONG_ANSWERS = (Cause.BAD_INDEX, Cause.NO_INDEX, Cause.REPORTED)


def seat_players(dealt: Fixture, game: AnyGame, by_slot: Sequence[Player]) -> SeatedMatch:
    by_seat = [by_slot[slot] for slot in dealt.slots]
    return SeatedMatch(dealt.match_id, game, dealt.deal_key, by_seat, dealt.seeds)


class Lanes:
    """A block's matches. Each lane has an equal share of the budget.

    A lane that runs out of time drops its unfinished deals, and later lanes leave those out. It
    still finishes one deal, so that every block returns something, and each deal in which a bot
    hung or died, or it would never be charged for that.
    """

    def __init__(self, block: Block) -> None:
        self._block, self._players = block, block.conditions.players
        self.count = self._players if block.conditions.paired else 1
        self._numbers: Sequence[int] = block.numbers
        self._played: dict[int, PackedMatch] = {}
        self._faulted: dict[int, PlayedMatch] = {}

    def packed(self) -> PackedBlock:
        """Returns the matches of the deals that were played to the end."""
        return join_matches([self._played[number] for number in self._numbers])

    def faulted(self) -> list[PlayedMatch]:
        """Returns those of them that have a fault."""
        return [self._faulted[number] for number in self._numbers if number in self._faulted]

    def unplayed(self) -> frozenset[int]:
        return frozenset(self._block.numbers).difference(self._numbers)

    async def play(self, lane: int, players: Sequence[Player]) -> None:
        block, game = self._block, self._block.conditions.rules()
        numbers = self._numbers[lane :: self.count]
        in_flight: dict[SeatedMatch, tuple[int, Fixture]] = {}

        def seat_matches() -> Iterator[SeatedMatch]:
            for number in numbers:
                dealt = fixture(block.key, number, game.players, block.conditions.paired)
                seated = seat_players(dealt, game, players)
                in_flight[seated] = number, dealt
                yield seated

        def on_end(seated: SeatedMatch) -> None:
            number, dealt = in_flight.pop(seated)
            if seated.finished:
                ids = dealt.match_id + dealt.deal_id
                self._played[number] = pack_finished(
                    ids, dealt.slots, dealt.seeds, seated.finished, seated.notes
                )
                return
            match = _played_match(seated, dealt)
            self._played[number] = pack_match(match)
            if match.record.faults:
                self._faulted[number] = match

        def on_spent() -> Callable[[SeatedMatch], bool]:
            spoilt = [
                n for n, one in self._faulted.items() if _lost_a_process(one.diagnoses.values())
            ]
            spoilt += [
                number
                for one, (number, _) in in_flight.items()
                if one.faults and _lost_a_process(seat.diagnosis for seat in one.seats)
            ]
            kept = self._finished_deals(numbers) | {number // self._players for number in spoilt}
            kept = kept or {numbers[0] // self._players}
            self._numbers = [number for number in self._numbers if number // self._players in kept]
            return lambda seated: in_flight[seated][0] // self._players in kept

        budget = None if block.budget is None else Budget(block.budget / self.count, on_spent)
        await play_table(seat_matches(), block.batch, on_end, block.starts, budget)

    def _finished_deals(self, numbers: Sequence[int]) -> set[int]:
        unplayed = Counter(number // self._players for number in numbers)
        unplayed.subtract(number // self._players for number in numbers if number in self._played)
        return {deal for deal, matches in unplayed.items() if not matches}


def _lost_a_process(diagnoses: Iterable[Diagnosis | None]) -> bool:
    """Each such fault takes time, so one budget cannot hold many."""
    return any(one and one.started and one.cause not in _WRONG_ANSWERS for one in diagnoses)


def _played_match(seated: SeatedMatch, dealt: Fixture) -> PlayedMatch:
    seats = tuple(
        PlayedSeat(slot, seat.decisions, seat.seconds, seat.seed)
        for slot, seat in zip(dealt.slots, seated.seats, strict=True)
    )
    diagnoses = {n: seat.diagnosis for n, seat in enumerate(seated.seats) if seat.diagnosis}
    return PlayedMatch(dealt.match_id, dealt.deal_id, seats, seated.record, diagnoses, seated.notes)
