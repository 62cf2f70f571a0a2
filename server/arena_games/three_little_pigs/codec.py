"""Converts views and actions to and from three_little_pigs.proto.

An observation is joined from pieces, each encoded once by the generated classes. The pieces go in
the order of their field numbers, so the bytes are those that protobuf itself would write.
"""

from functools import lru_cache
from typing import Final

from arena_games.codec import Codec
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import Dice, House, Pile, Player, Tile, new
from arena_games.three_little_pigs.rules import Step
from arena_games.three_little_pigs.schema import (
    FACE,
    MATERIAL,
    PART,
    PHASE,
    action_message,
    action_of,
)
from arena_games.three_little_pigs.view import Phase, View
from arena_games.wire import nested, payload_span
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb

_CACHED: Final = 1 << 13
#: For pieces that seldom recur outside their own match: enough for the matches in flight.
_RECENT: Final = 1 << 10

# The first byte of a field: its number, then 2 if a length follows and 0 for a plain number.
_PILE_TAG: Final = bytes([pb.Observation.PILES_FIELD_NUMBER << 3 | 2])
_PLAYER_TAG: Final = pb.Observation.PLAYERS_FIELD_NUMBER << 3 | 2
_PHASE_TAG: Final = pb.Observation.PHASE_FIELD_NUMBER << 3
_HISTORY_TAG: Final = bytes([pb.Observation.HISTORY_FIELD_NUMBER << 3 | 2])
_HOUSE_TAG: Final = pb.Player.HOUSES_FIELD_NUMBER << 3 | 2


class PigsCodec(Codec[View, Action]):
    def __init__(self) -> None:
        super().__init__(pb)
        # By the identity of a view's players, which outlast several decisions and are slow to
        # hash. Holding the view keeps that id from being reused.
        self._villages: dict[int, tuple[View, bytes]] = {}

    def encode_observation(self, view: View) -> bytes:
        known = self._villages.get(id(view.players))
        if not (known and known[0].piles is view.piles and known[0].options is view.options):
            known = self._encode_village(view)
        seats = _encode_seats(view.seat, view.active_seat, view.turns_played)
        step = _encode_step(view.phase, view.dice, view.rerolls_left, view.unspent, view.pending)
        return b"".join((known[1], seats, step, view.log))

    def _encode_village(self, view: View) -> tuple[View, bytes]:
        if len(self._villages) >= _RECENT:
            self._villages.clear()
        pieces = (
            _encode_options(view.options),
            *map(_encode_pile, view.piles),
            *map(_encode_player, view.players),
        )
        known = self._villages[id(view.players)] = view, b"".join(pieces)
        return known

    def decode_observation(self, data: bytes) -> View:
        piles_start = 2 + data[1]
        # Piles hold only small numbers, as does the step below, so no byte in them looks like the
        # tag of a pile, a player or an event.
        end = data.index(_PLAYER_TAG, piles_start)
        options, piles = _decode_supply(data[:end])
        players = []
        while data[end] == _PLAYER_TAG:
            start, end = payload_span(data, end)
            players.append(_decode_player(data[start:end]))
        start = end
        while data[end] != _PHASE_TAG:
            end += 2 if data[end + 1] < 0x80 else 3
        step, tag, log = data[end:].partition(_HISTORY_TAG)
        seats = _decode_seats(data[start:end])
        return new(View, (options, piles, tuple(players), *seats, *_decode_step(step), tag + log))

    def encode_action(self, action: Action) -> bytes:
        return action_message(action).SerializeToString()

    def decode_action(self, data: bytes) -> Action:
        return action_of(pb.Action.FromString(data))


@lru_cache
def _encode_options(options: Options) -> bytes:
    return pb.Observation(options=pb.Options(**options._asdict())).SerializeToString()


@lru_cache
def _decode_options(data: bytes) -> Options:
    options = pb.Observation.FromString(data).options
    return Options(options.advanced, tuple(options.pots), options.piles_to_end, options.max_turns)


@lru_cache(512)
def _encode_pile(pile: Pile) -> bytes:
    message = pb.Pile(
        material=MATERIAL.number[pile.material],
        part=PART.number[pile.part],
        tiles_left=pile.tiles_left,
        pots_left=pile.pots_left,
        top_has_pot=pile.top_has_pot,
    )
    return pb.Observation(piles=[message]).SerializeToString()


@lru_cache(_RECENT)
def _decode_supply(data: bytes) -> tuple[Options, tuple[Pile, ...]]:
    piles_start = 2 + data[1]
    piles = data[piles_start + 1 :].split(_PILE_TAG)
    return _decode_options(data[:piles_start]), tuple(map(_decode_pile, piles))


@lru_cache(512)
def _decode_pile(data: bytes) -> Pile:
    pile = pb.Observation.FromString(_PILE_TAG + data).piles[0]
    material, part = MATERIAL.word[pile.material], PART.word[pile.part]
    return Pile(material, part, pile.tiles_left, pile.pots_left, pile.top_has_pot)


@lru_cache(_RECENT)
def _encode_player(player: Player) -> bytes:
    houses = b"".join(map(_encode_house, player.houses))
    winnings = _encode_winnings(player.rewards, player.score)
    return nested(pb.Observation.PLAYERS_FIELD_NUMBER, houses + winnings)


@lru_cache(_RECENT)
def _decode_player(data: bytes) -> Player:
    houses, end = [], 0
    while end < len(data) and data[end] == _HOUSE_TAG:
        start, end = payload_span(data, end)
        houses.append(_decode_house(data[start:end]))
    winnings = _decode_winnings(data[end:])
    return new(Player, (tuple(houses), winnings.rewards, winnings.score))


@lru_cache(_CACHED)
def _encode_house(house: House) -> bytes:
    message = pb.House(finished=house.finished)
    for material, part, has_pot in house.tiles:
        message.tiles.add(
            material=MATERIAL.number[material], part=PART.number[part], has_pot=has_pot
        )
    return nested(pb.Player.HOUSES_FIELD_NUMBER, message.SerializeToString())


@lru_cache(_CACHED)
def _decode_house(data: bytes) -> House:
    tiles = pb.House.FromString(data).tiles
    return House(
        tuple(Tile(MATERIAL.word[t.material], PART.word[t.part], t.has_pot) for t in tiles)
    )


@lru_cache(1024)
def _encode_winnings(rewards: tuple[str, ...], score: int) -> bytes:
    numbers = [MATERIAL.number[material] for material in rewards]
    return pb.Player(rewards=numbers, score=score).SerializeToString()


@lru_cache(1024)
def _decode_winnings(data: bytes) -> Player:
    player = pb.Player.FromString(data)
    return Player((), tuple(MATERIAL.word[number] for number in player.rewards), player.score)


@lru_cache(_CACHED)
def _encode_seats(seat: int, active_seat: int, turns_played: int) -> bytes:
    message = pb.Observation(seat=seat, active_seat=active_seat, turns_played=turns_played)
    return message.SerializeToString()


@lru_cache(_CACHED)
def _decode_seats(data: bytes) -> tuple[int, int, int]:
    message = pb.Observation.FromString(data)
    return message.seat, message.active_seat, message.turns_played


@lru_cache(_CACHED)
def _encode_step(
    phase: Phase, dice: Dice, rerolls_left: int, unspent: Dice, pending: Action | None
) -> bytes:
    return pb.Observation(
        phase=PHASE.number[phase],
        dice=[FACE.number[face] for face in dice],
        rerolls_left=rerolls_left,
        unspent=[FACE.number[face] for face in unspent],
        pending=action_message(pending) if pending else None,
    ).SerializeToString()


@lru_cache(_CACHED)
def _decode_step(data: bytes) -> Step:
    message = pb.Observation.FromString(data)
    return Step(
        PHASE.word[message.phase],
        tuple(FACE.word[face] for face in message.dice),
        message.rerolls_left,
        tuple(FACE.word[face] for face in message.unspent),
        action_of(message.pending) if message.HasField("pending") else None,
    )
