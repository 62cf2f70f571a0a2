"""How a position changes: one function for each kind of action."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final, NamedTuple

from arena_games.three_little_pigs import choices
from arena_games.three_little_pigs.actions import Action, Kind
from arena_games.three_little_pigs.history import log_entry
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import (
    COST,
    PARTS,
    PILE_KINDS,
    PILE_NUMBER,
    PILE_SIZE,
    Dice,
    House,
    Pile,
    Player,
    Tile,
)
from arena_games.three_little_pigs.scoring import card_material, rescored
from arena_games.three_little_pigs.view import Phase

REROLLS: Final = 2
WOLVES_TO_BLOW: Final = 2


class Village(NamedTuple):
    """Where the tiles are. Rolling leaves all of this alone."""

    options: Options
    piles: tuple[Pile, ...]
    players: tuple[Player, ...]
    #: The only secret: each pile from the top, with "1" for a flower pot. Empty until shuffled.
    stacks: tuple[str, ...]


class Step(NamedTuple):
    """How far the turn has got. The fields are those of `View`."""

    phase: Phase
    dice: Dice = ()
    rerolls_left: int = 0
    unspent: Dice = ()
    pending: Action | None = None


class State(NamedTuple):
    village: Village
    turns_played: int
    active_seat: int
    step: Step
    #: Kept here because the rules must know whether there are any before they ask.
    legal_actions: tuple[Action, ...]
    log: bytes


_FIRST_ROLL: Final = Step("roll", rerolls_left=REROLLS)
_OVER: Final = Step("over")


def start(options: Options, players: int) -> State:
    piles = tuple(
        Pile(material, part, PILE_SIZE, pots, False)
        for (material, part), pots in zip(PILE_KINDS, options.pots, strict=True)
    )
    return State(Village(options, piles, (Player(),) * players, ()), 0, 0, Step("shuffle"), (), b"")


def legal_actions(village: Village, seat: int, step: Step) -> tuple[Action, ...]:
    if step.phase == "reroll":
        return _rerolls(step.dice)
    if step.phase == "build":
        return choices.builds(step.unspent, village.piles, village.players[seat])
    if step.phase == "blow":
        return choices.blows(seat, village.players)
    return ()


_rerolls = lru_cache(1024)(choices.rerolls)


def _shuffle(state: State, action: Action) -> State:
    options, _, players, _ = state.village
    piles = tuple(map(_pile_of, range(len(PILE_KINDS)), action.stacks))
    return State(Village(options, piles, players, action.stacks), 0, 0, _FIRST_ROLL, (), b"")


@lru_cache(512)
def _pile_of(number: int, stack: str) -> Pile:
    return Pile(*PILE_KINDS[number], len(stack), stack.count("1"), stack.startswith("1"))


def _roll(state: State, action: Action) -> State:
    step = _step_after_roll(action.faces, state.step.rerolls_left)
    return _ask(state, state.village, step, log_entry(state.active_seat, action))


@lru_cache(2048)
def _step_after_roll(dice: Dice, rerolls_left: int) -> Step:
    if dice.count("wolf") >= WOLVES_TO_BLOW:
        return Step("blow", dice)
    if rerolls_left:
        return Step("reroll", dice, rerolls_left)
    return Step("build", dice, unspent=tuple(d for part in PARTS for d in dice if d == part))


def _reroll(state: State, action: Action) -> State:
    village, turns_played, seat, step, _, log = state
    step = Step("roll", step.dice, step.rerolls_left - 1, (), action)
    return State(village, turns_played, seat, step, (), log + log_entry(seat, action))


def _stop(state: State, action: Action) -> State:
    step = _step_after_roll(state.step.dice, 0)
    return _ask(state, state.village, step, log_entry(state.active_seat, action))


def _build(state: State, action: Action) -> State:
    options, piles, players, stacks = state.village
    seat, number = state.active_seat, PILE_NUMBER[action.material, action.part]
    tile = Tile(*PILE_KINDS[number], piles[number].top_has_pot)
    stacks = (*stacks[:number], stacks[number][1:], *stacks[number + 1 :])
    piles = (*piles[:number], _pile_of(number, stacks[number]), *piles[number + 1 :])
    players = place_tile(players, seat, tile, action.house, options.advanced)
    step = _step_after_paying(state.step, number)
    entry = log_entry(seat, action, tile.has_pot)
    return _ask(state, Village(options, piles, players, stacks), step, entry)


@lru_cache(4096)
def _step_after_paying(step: Step, pile_number: int) -> Step:
    material, part = PILE_KINDS[pile_number]
    first = step.unspent.index(part)
    return step._replace(unspent=step.unspent[:first] + step.unspent[first + COST[material] :])


def place_tile(
    players: tuple[Player, ...], seat: int, tile: Tile, place: int | None, advanced: bool
) -> tuple[Player, ...]:
    """The players after a seat has put a tile on one of its houses, or started a new one."""
    houses, rewards, score = players[seat]
    if place is None:
        houses = (*houses, House((tile,)))
    else:
        house = houses[place].with_tile(tile)
        houses = (*houses[:place], house, *houses[place + 1 :])
        card = card_material(house) if advanced and tile.part == "roof" else None
        if card and not any(card in player.rewards for player in players):
            rewards = (*rewards, card)
    players = (*players[:seat], Player(houses, rewards, score), *players[seat + 1 :])
    return rescored(players, advanced) if tile.part == "roof" else players


def _done(state: State, action: Action) -> State:
    return _end_turn(state, state.village, log_entry(state.active_seat, action))


def _blow(state: State, action: Action) -> State:
    village, turns_played, seat, step, _, log = state
    step = Step("spin", step.dice, pending=action)
    return State(village, turns_played, seat, step, (), log + log_entry(seat, action))


def _spin(state: State, action: Action) -> State:
    options, piles, players, stacks = state.village
    seat, place = blown_house(state)
    houses, rewards, score = players[seat]
    house = houses[place]
    remains = house.without(action.material)
    houses = (*houses[:place], *([remains] if remains else []), *houses[place + 1 :])
    players = (*players[:seat], Player(houses, rewards, score), *players[seat + 1 :])
    if house.finished:
        players = rescored(players, options.advanced)
    village = Village(options, piles, players, stacks)
    return _end_turn(state, village, log_entry(state.active_seat, action))


def blown_house(state: State) -> tuple[int, int]:
    """The owner and the place of the house that the spinner is about to hit."""
    blow = state.step.pending
    assert blow is not None and blow.house is not None
    return blow.seat, blow.house


def _ask(state: State, village: Village, step: Step, entry: bytes) -> State:
    """The active seat's next decision, or the next turn if it has nothing to choose from."""
    seat = state.active_seat
    if legal := legal_actions(village, seat, step):
        return State(village, state.turns_played, seat, step, legal, state.log + entry)
    return _end_turn(state, village, entry)


def _end_turn(state: State, village: Village, entry: bytes) -> State:
    options, turns_played = village.options, state.turns_played + 1
    over = village.stacks.count("") >= options.piles_to_end or turns_played >= options.max_turns
    seat = turns_played % len(village.players)
    return State(village, turns_played, seat, _OVER if over else _FIRST_ROLL, (), state.log + entry)


EFFECTS: Final[dict[Kind, Callable[[State, Action], State]]] = {
    "piles": _shuffle,
    "roll": _roll,
    "reroll": _reroll,
    "stop": _stop,
    "build": _build,
    "done": _done,
    "blow": _blow,
    "spin": _spin,
}
