"""Converts views and actions to and from three_little_pigs.proto.

An observation is joined from pieces, each encoded once by the generated classes. The pieces go in
the order of their field numbers, so the bytes are those that protobuf itself would write. They are
decoded piece by piece too, as `arena_games.recall` describes.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Final

from google.protobuf.message import DecodeError

from arena_games.codec import Codec
from arena_games.recall import UnusualEncodingError, piece_decoder, remembered
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.history import events_of, log_of, read_usual_log
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import House, Pile, Player, Tile, new
from arena_games.three_little_pigs.rules import Step
from arena_games.three_little_pigs.schema import (
    FACE,
    MATERIAL,
    PART,
    PHASE,
    action_message,
    action_of,
)
from arena_games.three_little_pigs.view import View
from arena_games.wire import nested, payload_span
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb

_CACHED: Final = 1 << 13
#: For pieces that seldom recur outside their own match: enough for the matches in flight.
_RECENT: Final = 1 << 12

# The first byte of a field: its number, then 2 if a length follows and 0 for a plain number.
_PILE_TAG: Final = bytes([pb.Observation.PILES_FIELD_NUMBER << 3 | 2])
_PLAYER_TAG: Final = pb.Observation.PLAYERS_FIELD_NUMBER << 3 | 2
_PHASE_TAG: Final = pb.Observation.PHASE_FIELD_NUMBER << 3
_HISTORY_TAG: Final = pb.Observation.HISTORY_FIELD_NUMBER << 3 | 2
_HOUSE_TAG: Final = pb.Player.HOUSES_FIELD_NUMBER << 3 | 2


class PigsCodec(Codec[View, Action]):
    def __init__(self) -> None:
        super().__init__(pb)

    def encode_observation(self, view: View) -> bytes:
        return b"".join(
            (
                _encode_options(view.options),
                *map(_encode_pile, view.piles),
                *map(_encode_player, view.players),
                _encode_seats(view[3:6]),
                _encode_step(view[6:11]),
                view.log,
            )
        )

    def decode_observation(self, data: bytes) -> View:
        try:
            return _decode_pieces(data)
        except (UnusualEncodingError, DecodeError, IndexError, ValueError):
            pass
        message = pb.Observation.FromString(data)
        piles = tuple(map(_pile_of, message.piles))
        village = _options_of(message), piles, tuple(map(_player_of, message.players))
        log = log_of(events_of(message))
        return new(View, (*village, *_seats_of(message), *_step_of(message), log))

    def encode_action(self, action: Action) -> bytes:
        return action_message(action).SerializeToString()

    def decode_action(self, data: bytes) -> Action:
        return action_of(pb.Action.FromString(data))


@lru_cache
def _encode_options(options: Options) -> bytes:
    return pb.Observation(options=pb.Options(**options._asdict())).SerializeToString()


def _options_of(message: pb.Observation) -> Options:
    options = message.options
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


def _pile_of(pile: pb.Pile) -> Pile:
    material, part = MATERIAL.word[pile.material], PART.word[pile.part]
    return Pile(material, part, pile.tiles_left, pile.pots_left, pile.top_has_pot)


@lru_cache(_RECENT)
def _encode_player(player: Player) -> bytes:
    houses = b"".join(map(_encode_house, player.houses))
    rewards = [MATERIAL.number[material] for material in player.rewards]
    winnings = pb.Player(rewards=rewards, score=player.score).SerializeToString()
    return nested(pb.Observation.PLAYERS_FIELD_NUMBER, houses + winnings)


def _player_of(player: pb.Player) -> Player:
    rewards = tuple([MATERIAL.word[number] for number in player.rewards])
    return Player(tuple(map(_house_of, player.houses)), rewards, player.score)


@lru_cache(_CACHED)
def _encode_house(house: House) -> bytes:
    message = pb.House(finished=house.finished)
    for material, part, has_pot in house.tiles:
        message.tiles.add(
            material=MATERIAL.number[material], part=PART.number[part], has_pot=has_pot
        )
    return nested(pb.Player.HOUSES_FIELD_NUMBER, message.SerializeToString())


def _house_of(house: pb.House) -> House:
    tiles = [Tile(MATERIAL.word[t.material], PART.word[t.part], t.has_pot) for t in house.tiles]
    return House(tuple(tiles))


@lru_cache(_CACHED)
def _encode_seats(seats: tuple[int, int, int]) -> bytes:
    seat, active_seat, turns_played = seats
    message = pb.Observation(seat=seat, active_seat=active_seat, turns_played=turns_played)
    return message.SerializeToString()


def _seats_of(message: pb.Observation) -> tuple[int, int, int]:
    return message.seat, message.active_seat, message.turns_played


@lru_cache(_CACHED)
def _encode_step(step: Step) -> bytes:
    phase, dice, rerolls_left, unspent, pending = step
    return pb.Observation(
        phase=PHASE.number[phase],
        dice=[FACE.number[face] for face in dice],
        rerolls_left=rerolls_left,
        unspent=[FACE.number[face] for face in unspent],
        pending=action_message(pending) if pending else None,
    ).SerializeToString()


def _step_of(message: pb.Observation) -> Step:
    pending = None
    if message.HasField("pending"):
        with suppress(ValueError):
            pending = action_of(message.pending)
    return Step(
        PHASE.word[message.phase],
        tuple([FACE.word[face] for face in message.dice]),
        message.rerolls_left,
        tuple([FACE.word[face] for face in message.unspent]),
        pending,
    )


def _decode_pieces(data: bytes) -> View:
    # Piles hold only small numbers, as does the step, so none of their bytes looks like a tag.
    end = data.index(_PLAYER_TAG, 2 + data[1])
    options, piles = _decode_supply(data[:end])
    players = []
    while data[end] == _PLAYER_TAG:
        start, end = payload_span(data, end)
        players.append(_decode_player(data[start:end]))
    log_start = data.find(_HISTORY_TAG, data.index(_PHASE_TAG, end) + 1)
    if log_start < 0:
        log_start = len(data)
    step_start = data.rindex(_PHASE_TAG, end, log_start)
    seats, step = _decode_seats(data[end:step_start]), _decode_step(data[step_start:log_start])
    log = data[log_start:]
    # This shows that the rest is only a log, and has the history ready.
    read_usual_log(log)
    return new(View, (options, piles, tuple(players), *seats, *step, log))


def _read_supply(data: bytes) -> tuple[Options, tuple[Pile, ...]]:
    piles_start = 2 + data[1]
    before, *piles = data[piles_start:].split(_PILE_TAG)
    return _decode_options(data[:piles_start] + before), tuple(map(_decode_pile, piles))


def _read_player(data: bytes) -> Player:
    houses, end = [], 0
    while end < len(data) and data[end] == _HOUSE_TAG:
        start, end = payload_span(data, end)
        houses.append(_decode_house(data[start:end]))
    if end > len(data):
        raise UnusualEncodingError
    later_houses, rewards, score = _decode_rest_of_player(data[end:])
    return new(Player, ((*houses, *later_houses), rewards, score))


_decode_supply = remembered(_read_supply, _RECENT)
_decode_options = piece_decoder(pb.Observation, _options_of, _encode_options)
_decode_pile = piece_decoder(
    pb.Observation, lambda message: _pile_of(message.piles[0]), _encode_pile, _PILE_TAG
)
_decode_player = remembered(_read_player, _RECENT)
_decode_house = remembered(lambda data: _house_of(pb.House.FromString(data)))
_decode_rest_of_player = remembered(lambda data: _player_of(pb.Player.FromString(data)))
_decode_seats = piece_decoder(pb.Observation, _seats_of, _encode_seats)
_decode_step = piece_decoder(pb.Observation, _step_of, _encode_step)
