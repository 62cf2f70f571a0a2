"""A table's matches as the timed loop sees them: a batch of turns out, a batch of indices in."""

from collections.abc import Sequence
from contextlib import suppress

from arena_games.game import IllegalActionError
from arena_games.kernel.library import kernel_of
from arena_games.kernel.matches import ILLEGAL_INDEX, KernelMatches
from arena_games.messages import turn_seed
from arena_games.wire import nested
from arena_proto.v1 import arena_pb2
from arena_server.seating import SeatedMatch

_TURNS = arena_pb2.PlayResponse.TURNS_FIELD_NUMBER


class MatchBatch:
    """Plays each match in its game's kernel where it can, and as a `Match` otherwise.

    Both give the same bytes, so one batch may hold both kinds.
    """

    def __init__(self) -> None:
        self._kernel: KernelMatches | None = None
        self._has_looked = False

    def start(self, seated: SeatedMatch) -> int:
        """Returns the first seat to move, or `OVER`."""
        if not self._has_looked and seated.untouched:
            self._has_looked = True
            if kernel := kernel_of(type(seated.game)):
                # A kernel need not take every option that the rules do.
                with suppress(ValueError):
                    self._kernel = KernelMatches(kernel, seated.game)
        if self._kernel is not None and self._kernel.game is seated.game and seated.untouched:
            try:
                return seated.start_in(self._kernel)
            except ValueError:
                # Its seeds do not fit the kernel's numbers.
                pass
        return seated.match.seat

    def turns(
        self, asked: Sequence[SeatedMatch], first_turn_id: int, most_bytes: int
    ) -> tuple[bytes, int]:
        """Returns a serialised `PlayResponse`, and how many of these matches' turns it holds.

        It holds the first, and as many more as keep it under `most_bytes`.
        """
        numbers = [seated.number for seated in asked]
        if self._kernel is not None and min(numbers) >= 0:
            return self._kernel.turns(numbers, first_turn_id, most_bytes)
        turns: list[bytes] = []
        size = 0
        for turn_id, seated in enumerate(asked, first_turn_id):
            if self._kernel is not None and seated.number >= 0:
                turn, _ = self._kernel.turns([seated.number], turn_id, most_bytes)
            else:
                turn = _turn(seated, turn_id)
            size += len(turn)
            if size >= most_bytes and turns:
                break
            turns.append(turn)
        return b"".join(turns), len(turns)

    def play(
        self, asked: Sequence[SeatedMatch], indices: list[int], seconds_each: float
    ) -> Sequence[int]:
        """Plays an index in each match, and returns each one's next seat or `OVER`.

        A match whose index is not legal is left as it was, and gives `ILLEGAL_INDEX`.
        """
        numbers = [seated.number for seated in asked]
        if self._kernel is not None and min(numbers) >= 0:
            return self._kernel.play(numbers, indices, seconds_each)
        return [
            self._kernel.play([seated.number], [index], seconds_each)[0]
            if self._kernel is not None and seated.number >= 0
            else _play(seated, index, seconds_each)
            for seated, index in zip(asked, indices, strict=True)
        ]


def _turn(seated: SeatedMatch, turn_id: int) -> bytes:
    match = seated.match
    game, legal_actions, seat = match.game, match.legal_actions, seated.seats[match.seat]
    turn = arena_pb2.Turn.FromString(seat.turn_fields)
    turn.turn_id = turn_id
    turn.action_count = len(legal_actions)
    turn.seed = turn_seed(seat.seed, seat.decisions)
    turn.decision.value = game.codec.encode_decision(match.view(match.seat), legal_actions)
    return nested(_TURNS, turn.SerializeToString())


def _play(seated: SeatedMatch, index: int, seconds: float) -> int:
    match = seated.match
    seat = seated.seats[match.seat]
    try:
        match.play(index)
    except IllegalActionError:
        return ILLEGAL_INDEX
    seat.decisions += 1
    seat.seconds += seconds
    return match.seat
