"""All of a league's luck and ids: keyed hashes, each under its own label."""

import json
import struct
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from arena_games.chance import KeyedLuck, shuffled
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.table import NO_ROUND, Round
from arena_tournament.model.version import BotVersion

SECRET_KEY_ID = "secret"


class Fixture(NamedTuple):
    """One match, before it is played."""

    match_id: str
    deal_id: str
    deal_key: bytes
    #: By seat, the bot's slot.
    slots: list[int]
    #: By seat, what its turns' seeds are made from.
    seeds: tuple[int, ...]


def key_of_seed(seed: str) -> bytes:
    return blake2b(seed.encode(), digest_size=16, person=b"seed").digest()


def key_id(seed: str | None) -> str:
    return SECRET_KEY_ID if seed is None else _hash(key_of_seed(seed), "key id", 8).hex()


def table_key(
    league_key: bytes,
    conditions: Conditions,
    versions: Sequence[BotVersion],
    label: str = "table",
    round: Round = NO_ROUND,
) -> bytes:
    """Derives the key of a table's deals. `versions` are by slot.

    Without a seed the key also covers the versions and the conditions: replays show every card,
    so a resubmitted bot must not meet deals that were published.
    """
    parts: list[object] = [label, conditions.board, [bot.identity for bot in versions]]
    if conditions.key_id == SECRET_KEY_ID:
        parts += [conditions.identity, [(bot.version, bot.grants) for bot in versions]]
    if round != NO_ROUND:
        parts.append(round)
    return _hash(league_key, json.dumps(parts, sort_keys=True), 32)


def fixture(key: bytes, number: int, players: int, paired: bool) -> Fixture:
    """The match with this number at the table with this key."""
    deal, rotation = divmod(number, players)
    luck = f"{deal}" if paired else f"{deal} {rotation}"
    base_order = shuffled(range(players), KeyedLuck(key, f"order {deal}"))
    seeds = _hash(key, f"seeds {deal} {rotation}", 64)
    # One hash has the seeds of 16 seats.
    for first_seat in range(16, players, 16):
        seeds += _hash(key, f"seeds {deal} {rotation} from seat {first_seat}", 64)
    return Fixture(
        _hash(key, f"match id {deal} {rotation}", 8).hex(),
        _hash(key, f"deal id {luck}", 8).hex(),
        _hash(key, f"chance {luck}", 32),
        base_order[rotation:] + base_order[:rotation],
        struct.unpack_from(f"<{players}I", seeds),
    )


def _hash(key: bytes, label: str, size: int) -> bytes:
    return blake2b(label.encode(), key=key, digest_size=size).digest()
