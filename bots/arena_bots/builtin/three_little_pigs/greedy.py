"""`greedy`: chase the best tile on offer, roof what can be roofed, blow where it hurts most."""

from arena_bots.builtin import Builtin
from arena_bots.turn import Turn
from arena_games.three_little_pigs import COST, PARTS, SPINNER, Action, House, Part, View


def choose(turn: Turn[View, Action]) -> Action:
    view = turn.observation
    if view.phase == "reroll":
        return _reroll(view)
    gain = _build_gain if view.phase == "build" else _damage
    return max(turn.legal_actions, key=lambda action: gain(view, action))


def _reroll(view: View) -> Action:
    """Keeps the dice of the most promising part, and a second part's if they buy a tile."""
    unfinished = sum(not house.finished for house in view.houses)
    costs = {
        part: [COST[p.material] for p in view.piles if p.part == part and p.tiles_left]
        for part in PARTS
    }

    def promise(part: Part) -> float:
        if not costs[part] or (part == "roof" and not unfinished):
            return -1
        return view.dice.count(part) + (1.5 if part == "roof" else 0)

    first, second, _ = sorted(PARTS, key=promise, reverse=True)
    keep = {first: max(costs[first], default=0)}
    if costs[second] and view.dice.count(second) >= min(costs[second]):
        keep[second] = max(costs[second])
    again = ""
    for die, face in enumerate(view.dice):
        if face != "wolf" and view.dice[:die].count(face) >= keep.get(face, 0):
            again += str(die)
    return Action(f"reroll {again}" if again else "stop")


def _build_gain(view: View, action: Action) -> float:
    """How much a build is wanted.

    Walls before roofs, so that a roof covers them; dear tiles first; big houses first.
    """
    if action.kind == "done":
        return 0
    points = COST[action.material] + view.pile(action.material, action.part).top_has_pot / 2
    beneath = 0 if action.house is None else view.houses[action.house].value
    return (10 if action.part != "roof" else 0) + points + beneath / 100


def _damage(view: View, action: Action) -> float:
    """The points that the owner can expect to lose, and on a tie the owner's score."""
    owner = view.players[action.seat]
    house = owner.houses[action.house or 0]
    left = sum(_worth(house.without(material)) for material in SPINNER) / len(SPINNER)
    return _worth(house) - left + owner.score / 100


def _worth(house: House | None) -> float:
    if house is None:
        return 0
    return (house.value + house.pots + 1) * (1 if house.finished else 0.5)


BOT = Builtin(lambda effort: choose)
