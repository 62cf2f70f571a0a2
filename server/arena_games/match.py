"""The referee of one match, with no I/O or clock."""

from collections.abc import Iterator
from typing import Any

from arena_games.chance import KeyedLuck
from arena_games.game import CHANCE, OVER, AnyGame, IllegalActionError, rank_by
from arena_games.record import Fault, FaultKind, Record


class Match:
    """One match under way, in which `seat` is to choose among `legal_actions`, until it is `OVER`.

    Chance and stand-ins move by themselves, by the luck of `deal_key` (at most 64 bytes). Without
    a key nothing moves by itself and `seat` may be `CHANCE`: that is how a record is replayed.
    """

    __slots__ = ("_deal_key", "faults", "game", "legal_actions", "moves", "seat", "state")

    def __init__(self, game: AnyGame, deal_key: bytes | None) -> None:
        self.game = game
        self.moves: list[tuple[int | None, str]] = []
        self.faults: list[Fault] = []
        self.legal_actions: tuple[Any, ...] = ()
        self.seat = CHANCE
        self._deal_key = deal_key
        self._advance(game.start())

    @property
    def over(self) -> bool:
        return self.seat == OVER

    def view(self, seat: int) -> Any:
        return self.game.view(self.state, seat)

    def play(self, index: int) -> None:
        """Plays the legal action at this place."""
        if not 0 <= index < len(self.legal_actions):
            raise IllegalActionError(
                f"answered with index {index}, but the legal actions are numbered "
                f"0 to {len(self.legal_actions) - 1}"
            )
        game, action = self.game, self.legal_actions[index]
        self.moves.append((self.seat, game.action_text(action)))
        self._advance(game.apply(self.state, action))

    def play_text(self, seat: int | None, text: str) -> None:
        """Plays a recorded move. Raises `MalformedActionError` or `IllegalActionError`."""
        action = self.game.parse_action(text)
        if self.seat != (CHANCE if seat is None else seat):
            mover = "chance" if seat is None else f"seat {seat}"
            raise IllegalActionError(f"{mover} plays {text!r} out of turn")
        if seat is None and self.game.chance_allows(self.state, action):
            self.moves.append((None, text))
            self._advance(self.game.apply(self.state, action))
        elif action in self.legal_actions:
            self.play(self.legal_actions.index(action))
        else:
            raise IllegalActionError(f"{text!r} is not possible here")

    def charge(self, kind: FaultKind, message: str, log: str = "") -> None:
        """Charges a fault to the seat that is to move. It makes no more decisions."""
        self.faults.append(Fault(self.seat, kind, len(self.moves), message, log))
        if self._cut_short():
            self.seat, self.legal_actions = OVER, ()
        else:
            self._advance(self.state)

    def record(self) -> Record:
        """The record of the finished match."""
        if self._cut_short():
            ranks, scores = (1,) * self.game.players, None
        else:
            ranks, scores = self.game.result(self.state)
        if self.faults:
            standings = [(True, -rank) for rank in ranks]
            for order, fault in enumerate(self.faults):
                standings[fault.seat] = (False, order)
            ranks = rank_by(standings)
        return Record(self.moves, ranks, scores, tuple(self.faults))

    def _cut_short(self) -> bool:
        return self.game.players - len(self.faults) < 2

    def _advance(self, state: Any) -> None:
        game, key = self.game, self._deal_key
        seat = game.actor(state)
        while key is not None:
            if seat == CHANCE:
                action = game.sample_chance(state, KeyedLuck(key, game.chance_place(state)))
                self.moves.append((None, game.action_text(action)))
            elif self.faults and any(fault.seat == seat for fault in self.faults):
                choices = game.legal_actions(state)
                luck = KeyedLuck(key, f"\0stand-in {len(self.moves)}")
                action = choices[luck.randrange(len(choices))]
                self.moves.append((seat, game.action_text(action)))
            else:
                break
            state = game.apply(state, action)
            seat = game.actor(state)
        self.state, self.seat = state, seat
        self.legal_actions = game.legal_actions(state) if seat >= 0 else ()


def replay(game: AnyGame, record: Record) -> Iterator[Match]:
    """Yields one and the same match before each recorded move, and once more at the end.

    Raises `MalformedActionError` or `IllegalActionError` where the record breaks the rules.
    """
    match = Match(game, None)
    faults = {fault.move: fault for fault in record.faults}
    for place in range(len(record.moves) + 1):
        if fault := faults.get(place):
            if fault.seat != match.seat:
                raise IllegalActionError(f"seat {fault.seat} has a fault out of turn")
            match.charge(fault.kind, fault.message, fault.log)
        yield match
        if place < len(record.moves):
            match.play_text(*record.moves[place])
