"""Many matches of one game in its kernel: a batch of turns out, a batch of indices in."""

import ctypes
import json
import struct
import weakref
from array import array
from collections.abc import Sequence
from ctypes import c_double, c_size_t, c_uint32, c_uint64, c_void_p
from itertools import chain
from typing import NamedTuple, NoReturn

from arena_games.game import OVER, AnyGame
from arena_games.kernel.library import MOST_PLAYERS, Kernel, Result
from arena_games.match import Match
from arena_games.record import Record

#: What `play` gives in place of a seat, for a match that it left as it was.
ILLEGAL_INDEX = -3

_NO_SUCH_MATCH, _OUT_OF_MEMORY = -4, -5
_LONGEST_KEY = 64
_UINT32 = range(2**32)


class _Output(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class _Report(ctypes.Structure):
    _fields_ = (
        ("result", Result),
        ("seconds", c_double * MOST_PLAYERS),
        ("decisions", c_uint32 * MOST_PLAYERS),
        ("moves_end", c_uint32),
        ("ends", c_uint32 * MOST_PLAYERS),
    )


class Finished(NamedTuple):
    """A match that was played to its end. All but `moves_json` is by seat."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    decisions: list[int]
    seconds: list[float]
    #: `Record.moves`, as `json.dumps` writes it without spaces.
    moves_json: bytes
    #: A serialised `PlayResponse` that holds the seat's `MatchEnd`.
    ends: list[bytes]

    def record(self) -> Record:
        moves = [(seat, text) for seat, text in json.loads(self.moves_json)]
        return Record(moves, self.ranks, self.scores, ())


class Withdrawn(NamedTuple):
    """A match that goes on in Python, with each seat's decisions and seconds so far."""

    match: Match
    decisions: list[int]
    seconds: list[float]


class KernelMatches:
    """Matches under way, each known by a small number that is used again once it has left.

    They know no faults: `withdraw` hands a match over to `Match`, which does.
    """

    def __init__(self, kernel: Kernel, game: AnyGame) -> None:
        self.game = game
        self._call = call = kernel.call
        names = game.name, game.codec.decision_type_url, game.codec.observation_type_url
        self._matches = call.matches_new(kernel.start_state(game), *map(str.encode, names))
        if not self._matches:
            raise MemoryError
        weakref.finalize(self, call.matches_free, self._matches).atexit = False
        self._output = _Output.from_address(self._matches)
        self._report = _Report()
        self._seats = struct.Struct(f"={game.players}Q{2 * game.players}I")
        self._deal_keys: dict[int, bytes] = {}
        self._free: list[int] = []

    def __len__(self) -> int:
        return len(self._deal_keys)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a kernel's matches cannot be copied or pickled")

    def start(
        self,
        match_id: str,
        deal_key: bytes,
        seeds: Sequence[int],
        clocks: Sequence[tuple[int, int]],
    ) -> tuple[int, int]:
        """Starts a match, and returns its number and its first seat, which may be `OVER`.

        `seeds` and `clocks` are by seat. A clock is a turn's `move_time_ms` and `time_bank_ms`.
        """
        if not len(seeds) == len(clocks) == self.game.players:
            raise ValueError(f"each of the {self.game.players} seats needs a seed and a clock")
        if len(deal_key) > _LONGEST_KEY:
            raise ValueError(f"a deal's key has at most {_LONGEST_KEY} bytes")
        try:
            seats = self._seats.pack(*seeds, *chain.from_iterable(clocks))
        except struct.error:
            raise ValueError("a seed has 64 bits, and a clock is two numbers of 32") from None
        number, name = self._free[-1] if self._free else len(self._deal_keys), match_id.encode()
        seat: int = self._call.matches_start(
            self._matches, number, name, len(name), deal_key, len(deal_key), seats
        )
        _check(seat)
        del self._free[-1:]
        self._deal_keys[number] = deal_key
        return number, seat

    def turns(
        self, numbers: Sequence[int], first_turn_id: int, most_bytes: int
    ) -> tuple[bytes, int]:
        """Returns a serialised `PlayResponse`, and how many of these matches' turns it holds.

        It holds the first, and as many more as keep it under `most_bytes`. Their ids count up.
        """
        listed = _numbers(numbers)
        count: int = self._call.matches_turns(
            self._matches, *listed.buffer_info(), _checked(first_turn_id), _checked(most_bytes)
        )
        _check(count)
        return self._written(), count

    def play(
        self, numbers: Sequence[int], indices: Sequence[int], seconds_each: float = 0.0
    ) -> Sequence[int]:
        """Plays an index in each match, and then chance. Returns each match's next seat or `OVER`.

        A match whose index is not legal gives `ILLEGAL_INDEX`, and counts no decision or time.
        """
        listed, chosen = _numbers(numbers), _numbers(indices)
        if len(listed) != len(chosen):
            raise ValueError(f"{len(listed)} matches cannot take {len(chosen)} indices")
        _check(
            self._call.matches_play(
                self._matches, listed.buffer_info()[0], *chosen.buffer_info(), seconds_each
            )
        )
        return array("b", self._written())

    def finish(self, number: int) -> Finished:
        """Takes out a match that is over."""
        report, players = self._report, self.game.players
        if self._read_report(number) != OVER:
            raise ValueError(f"match {number} is not over")
        written, start, ends = self._written(), report.moves_end, []
        moves_json = written[:start]
        for end in report.ends[:players]:
            ends.append(written[start:end])
            start = end
        self._release(number)
        return Finished(
            tuple(report.result.ranks[:players]),
            tuple(report.result.scores[:players]),
            report.decisions[:players],
            report.seconds[:players],
            moves_json,
            ends,
        )

    def withdraw(self, number: int) -> Withdrawn:
        """Takes out a match, and replays it into a `Match` that goes on with the same luck."""
        report, players = self._report, self.game.players
        self._read_report(number)
        match = Match(self.game, self._deal_keys[number])
        for seat, text in json.loads(self._written()[: report.moves_end]):
            if seat is not None:
                match.play_text(seat, text)
        self._release(number)
        return Withdrawn(match, report.decisions[:players], report.seconds[:players])

    def decisions(self, number: int, seat: int) -> int:
        """Counts the seat's moves so far."""
        self._read_report(number)
        return int(self._report.decisions[seat])

    def observation(self, number: int, seat: int) -> bytes:
        """The seat's serialised `Observation`."""
        return self._observe(number, seat, seat, None)

    def observation_in_twin(self, number: int, seat: int, guesser: int, seed: int) -> bytes:
        """The seat's `Observation` in a state that `QuickLuck(seed)` draws for `guesser`."""
        return self._observe(number, seat, guesser, ctypes.byref(c_uint64(seed)))

    def _observe(self, number: int, seat: int, guesser: int, seed: object) -> bytes:
        arguments = map(_checked, (number, seat, guesser))
        _check(self._call.matches_observation(self._matches, *arguments, seed))
        return self._written()

    def _read_report(self, number: int) -> int:
        report = ctypes.addressof(self._report)
        seat: int = self._call.matches_report(self._matches, _checked(number), report)
        _check(seat)
        return seat

    def _release(self, number: int) -> None:
        self._call.matches_release(self._matches, number)
        del self._deal_keys[number]
        self._free.append(number)

    def _written(self) -> bytes:
        return ctypes.string_at(self._output.data, self._output.size)


def _checked(number: int) -> int:
    # ctypes would silently drop the high bits.
    if number not in _UINT32:
        raise ValueError(f"{number!r} is not a whole number from 0 to 2**32 - 1")
    return number


def _numbers(numbers: Sequence[int]) -> "array[int]":
    try:
        # As a list, since an array would take bytes for its raw memory.
        return array("I", numbers if type(numbers) is list else list(numbers))
    except OverflowError:
        raise ValueError("matches' numbers and indices are from 0 to 2**32 - 1") from None


def _check(status: int) -> None:
    if status == _NO_SUCH_MATCH:
        raise ValueError("no such match or seat is in play")
    if status == _OUT_OF_MEMORY:
        raise MemoryError
