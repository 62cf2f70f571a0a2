"""`expert`: solves the dice of its turn exactly, over a learned value of where the turn ends."""

from functools import cache, lru_cache

from arena_bots.builtin import Builtin
from arena_bots.builtin.three_little_pigs.dice import Rolling
from arena_bots.builtin.three_little_pigs.network import Network
from arena_bots.builtin.three_little_pigs.planning import Plan
from arena_bots.turn import Turn
from arena_games.three_little_pigs import Action, View
from arena_games.three_little_pigs.actions import DONE

_network = cache(Network.load)


def choose(turn: Turn[View, Action]) -> Action:
    if len(turn.legal_actions) == 1:
        return turn.legal_actions[0]
    view = turn.observation
    if view.phase == "build":
        # Planned afresh for each tile, since buying one uncovers the next.
        builds = Plan(_network(), view, view.unspent).best_builds(view.unspent)
        return builds[0] if builds else DONE
    plan, rolling = _solve(view._replace(phase="roll", dice=(), rerolls_left=0, log=b""))
    if view.phase == "blow":
        return plan.best_blow()
    return rolling.choose(view.dice, view.rerolls_left)


@lru_cache(256)
def _solve(start_of_turn: View) -> tuple[Plan, Rolling]:
    """Solves a turn once for all its rolls, in each of the matches that are in flight."""
    plan = Plan(_network(), start_of_turn)
    return plan, plan.rolling()


BOT = Builtin(lambda effort: choose, judge="arena_bots.builtin.three_little_pigs.judge:JUDGE")
