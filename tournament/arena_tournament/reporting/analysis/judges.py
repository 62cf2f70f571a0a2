"""Finds a game's judge, and judges by playouts where a game offers none."""

import math
import pkgutil
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from arena_bots.builtin import builtin_location, load_builtin
from arena_bots.judge import Judge, Verdict, measured
from arena_bots.simulator import Simulator
from arena_bots.strategy import AnyTurn, Strategy, as_bot, index_of
from arena_bots.turn import Turn
from arena_tournament.model.errors import ArenaError

#: The moves to simulate for choosing the best action, and as many again for measuring it.
_RANDOM_MOVES, _EXPERT_MOVES = 10_000, 1000
_FEWEST_PLAYOUTS, _MOST_PLAYOUTS = 64, 1024


class GameJudge(NamedTuple):
    name: str
    judge: Judge
    #: That of the `expert` which it relies on, or 0.
    expert_revision: int = 0


@cache
def judge_of(game: str) -> GameJudge:
    """The judge that the game's `expert` names; or else playouts, by `expert` if there is one."""
    if (location := builtin_location("expert", game)) is None:
        return GameJudge("random playouts", Judge(partial(_by_playouts, None)))
    try:
        expert = load_builtin(location)
        if expert.judge:
            return GameJudge("expert", pkgutil.resolve_name(expert.judge), expert.revision)
    except (ImportError, AttributeError, ValueError) as error:
        raise ArenaError(f"the judge of {game} cannot be loaded: {error}") from error
    strategy = cache(lambda: expert.make(expert.effort))
    judge = Judge(lambda turn, played: _by_playouts(strategy(), turn, played))
    return GameJudge("playouts by expert", judge, expert.revision)


def share_of_win(ranks: Sequence[int], seat: int) -> float:
    return (ranks[seat] == 1) / ranks.count(1)


class Playouts:
    """Playouts from a turn: at random, or with one strategy in every seat."""

    def __init__(self, turn: AnyTurn, strategy: Strategy | None) -> None:
        self._turn, self._simulator = turn, Simulator(turn)
        self._bot = as_bot(strategy) if strategy else None
        self.wins(turn.legal_actions[:1], 1)
        affordable = (_EXPERT_MOVES if strategy else _RANDOM_MOVES) // self._simulator.moves
        #: How many fit the work that a decision may take.
        self.count = max(_FEWEST_PLAYOUTS, min(affordable, _MOST_PLAYOUTS))

    def wins(self, actions: Sequence[Any], count: int) -> list[list[float]]:
        """The seat's shares of the win after each action, on the same fresh guesses and luck."""
        simulator, policy = self._simulator, self._choose if self._bot else None
        wins: list[list[float]] = [[] for _ in actions]
        for _ in range(count):
            simulator.luck.seed(self._turn.rng.getrandbits(64))
            guess, seed = simulator.sample_state(), self._turn.rng.getrandbits(64)
            for action, shares in zip(actions, wins, strict=True):
                simulator.luck.seed(seed)
                ranks = simulator.play_out(simulator.play(guess, action), policy).ranks
                shares.append(share_of_win(ranks, self._turn.seat))
        return wins

    def _choose(self, state: Any) -> Any:
        assert self._bot
        game = self._simulator.game
        turn = Turn.at(game, state, seed=self._simulator.luck.getrandbits(32))
        return game.legal_actions(state)[index_of(turn, self._bot.choose_all([turn])[0])]


def _by_playouts(strategy: Strategy | None, turn: AnyTurn, played: Any) -> Verdict:
    """Drops the worse half of the actions until one is left, and measures that one afresh."""
    playouts = Playouts(turn, strategy)
    # The action played comes first, so that it wins a tie.
    totals = dict.fromkeys((played, *turn.legal_actions), 0.0)
    rounds = math.ceil(math.log2(len(totals)))
    for _ in range(rounds):
        each = math.ceil(playouts.count / rounds / len(totals))
        for action, wins in zip(totals, playouts.wins(list(totals), each), strict=True):
            totals[action] += sum(wins)
        kept = sorted(totals, key=totals.__getitem__, reverse=True)[: math.ceil(len(totals) / 2)]
        totals = {action: total for action, total in totals.items() if action in kept}
    (best,), count = totals, playouts.count // 2
    if best == played:
        return Verdict(best, sum(playouts.wins([best], count)[0]) / count)
    after_best, after_played = playouts.wins([best, played], count)
    return measured(best, after_best, after_played)
