"""The decisions that bots made in a match, and their export."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from arena_bots.stdio_lines import turn_line
from arena_bots.turn import Turn
from arena_games.game import AnyGame
from arena_games.messages import turn_seed
from arena_tournament.league.spelling import repaired_name
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.narration import narrate

#: The id is there as `match`, and a record does not say what the clocks showed.
_LEFT_OUT = ("match_id", "move_time_ms", "time_bank_ms")


class Decision(NamedTuple):
    #: Its place in the record's moves.
    move: int
    seat: int
    game: AnyGame
    state: Any
    action: Any


def decisions_of(match: StoredMatch) -> Iterator[Decision]:
    """Yields the moves that the bots chose themselves: neither chance's nor a stand-in's."""
    for place, game, state, _, _, move in narrate(match, None):
        if move and move.seat is not None and not move.by_stand_in:
            yield Decision(place, move.seat, game, state, move.action)


def write_decisions(matches: Iterable[StoredMatch], out: TextIO, bot: str | None = None) -> None:
    """Writes a line of JSON for each decision, or for each of one bot's."""
    bot = bot and repaired_name(bot)
    for match in matches:
        made: Counter[int] = Counter()
        for decision in decisions_of(match):
            if bot in (None, match.bots[decision.seat].name):
                line = _decision_as_json(match, decision, made[decision.seat])
                out.write(json.dumps(line, separators=(",", ":")) + "\n")
            made[decision.seat] += 1


def _decision_as_json(match: StoredMatch, decision: Decision, earlier: int) -> dict[str, Any]:
    """`earlier` is the number of decisions that the seat had made."""
    (move, seat, game, state, action), record = decision, match.record
    turn = Turn.at(game, state, seed=turn_seed(match.seats[seat].seed, earlier))
    shown = json.loads(turn_line(turn))
    return {
        "match": match.id,
        "board": match.conditions.board,
        "move": move,
        "bot": match.bots[seat].name,
        "version": match.bots[seat].version,
        **{name: value for name, value in shown.items() if name not in _LEFT_OUT},
        "choice": game.legal_actions(state).index(action),
        "action": record.moves[move][1],
        "rank": record.ranks[seat],
        "score": None if record.scores is None else record.scores[seat],
        "ranks": record.ranks,
        "scores": record.scores,
        "faulted": [fault.seat for fault in record.faults],
    }
