"""Matches in this process, with no server or clock: for unit tests and experiments."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

from arena_bots.builtin import builtin_strategy
from arena_bots.strategy import Bot, Strategy, as_bot, index_of
from arena_bots.turn import Turn
from arena_games.chance import KeyedLuck
from arena_games.match import Match
from arena_games.messages import match_end, turn_seed
from arena_games.record import Record
from arena_games.registry import game_class


def play_match(
    game: str,
    seats: Sequence[Strategy | Bot | str],
    *,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Record:
    """Plays one match. A seat is what `run` takes, or a built-in bot's name.

    The same seed gives the same deal. A strategy's exception is raised, not charged as a fault.
    """
    rules = game_class(game)(len(seats), options)
    bots = [as_bot(builtin_strategy(s, game) if isinstance(s, str) else s) for s in seats]
    key = blake2b(str(seed).encode()).digest()
    seeds = [KeyedLuck(key, f"\0seat {seat}").randrange(1 << 32) for seat in range(len(seats))]
    decisions = [0] * len(seats)
    match = Match(rules, key)
    while not match.over:
        seat = match.seat
        turn = Turn.at(
            rules,
            match.state,
            seed=turn_seed(seeds[seat], decisions[seat]),
            match_id=f"local-{seed}-{seat}",
        )
        decisions[seat] += 1
        match.play(index_of(turn, bots[seat].choose_all([turn])[0]))
    record = match.record()
    for seat, bot in enumerate(bots):
        bot.match_ended(match_end(match, record, f"local-{seed}-{seat}", seat))
    return record
