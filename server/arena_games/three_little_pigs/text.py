"""Positions and actions in words. A star marks a tile with a flower pot."""

from collections.abc import Sequence

from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.pieces import PILE_NUMBER
from arena_games.three_little_pigs.rules import State, blown_house, place_tile
from arena_games.three_little_pigs.view import View, describe_pile, position_lines


def narrate(state: State, action: Action, sees_secrets: bool) -> str:
    players = state.village.players
    match action.kind:
        case "piles":
            return _narrate_shuffle(action, sees_secrets)
        case "roll":
            return f"seat {state.active_seat}'s dice show {', '.join(action.faces)}"
        case "reroll":
            faces = [state.step.dice[die] for die in action.dice]
            return "rerolls " + ("all five dice" if len(faces) == 5 else ", ".join(faces))
        case "stop":
            return "keeps the dice"
        case "build":
            return _narrate_build(state, action)
        case "done":
            return "ends the turn"
        case "blow":
            house = players[action.seat].houses[action.house or 0]
            return f"blows at seat {action.seat}'s house {action.house} ({house})"
        case "spin":
            return _narrate_spin(state, action)


def _narrate_shuffle(action: Action, sees_secrets: bool) -> str:
    if sees_secrets:
        return f"the piles are shuffled; pots from the top: {' '.join(action.stacks)}"
    showing = [" ".join(kind) for kind, n in PILE_NUMBER.items() if action.stacks[n][0] == "1"]
    return f"the piles are shuffled; pots on top: {', '.join(showing) or 'none'}"


def _narrate_build(state: State, action: Action) -> str:
    options, piles, players, _ = state.village
    seat, tile = state.active_seat, piles[PILE_NUMBER[action.material, action.part]].top
    assert tile is not None
    bought = f"a {tile.material} {tile.part}{' (flower pot)' if tile.has_pot else ''}"
    if action.house is None:
        return f"starts a house with {bought}"
    if tile.part != "roof":
        return f"adds {bought} to house {action.house}"
    builder = place_tile(players, seat, tile, action.house, options.advanced)[seat]
    won = f" and wins the {tile.material} card" if builder.rewards != players[seat].rewards else ""
    return f"finishes house {action.house} with {bought}{won}"


def _narrate_spin(state: State, action: Action) -> str:
    seat, place = blown_house(state)
    house = state.village.players[seat].houses[place]
    remains = house.without(action.material)
    if remains is None:
        outcome = "is blown away"
    elif lost := len(house.tiles) - len(remains.tiles):
        outcome = f"loses {lost} tile{'s' if lost > 1 else ''}"
    else:
        outcome = "stands firm"
    return f"the spinner stops on {action.material}: seat {seat}'s house {place} {outcome}"


def describe_view(view: View) -> str:
    return str(view)


def describe_state(view: View, stacks: Sequence[str]) -> str:
    """Describes a state as any seat's view, with the order of the piles added."""
    cells = [describe_pile(pile) for pile in view.piles]
    for number, stack in enumerate(stacks):
        cells[number] += f" [{stack}]" if stack else ""
    return "\n".join(position_lines(view, cells, None))
