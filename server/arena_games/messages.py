"""What a seat is told, apart from the game's own observation and actions."""

from arena_games.match import Match
from arena_games.record import Record
from arena_proto.v1 import arena_pb2

#: The characters of a move's note that the referee keeps.
LONGEST_NOTE = 200


def turn_seed(seat_seed: int, decisions: int) -> int:
    """`Turn.seed` for a seat that has made so many decisions: one round of SplitMix64."""
    mixed = (seat_seed + decisions * 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
    return ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 >> 32) & 0xFFFFFFFF


def match_end(match: Match, record: Record, match_id: str, seat: int) -> arena_pb2.MatchEnd:
    game = match.game
    end = arena_pb2.MatchEnd(
        match_id=match_id, game=game.name, seat=seat, ranks=record.ranks, scores=record.scores
    )
    for fault in record.faults:
        # Another seat's message is its own text, and might show its cards.
        message = fault.message if fault.seat == seat else ""
        end.faults.add(seat=fault.seat, kind=fault.kind.value, message=message)
    end.observation.type_url = game.codec.observation_type_url
    end.observation.value = game.codec.encode_observation(match.view(seat))
    return end
