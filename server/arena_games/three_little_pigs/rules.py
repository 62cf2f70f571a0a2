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
    new,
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
    if step.phase == "build":
        return choices.builds(step.unspent, village.piles, village.players[seat])
    if step.phase == "blow":
        return choices.blows(seat, village.players)
    return choices.rerolls(step.dice) if step.phase == "reroll" else ()


def _shuffle(state: State, action: Action) -> State:
    options, _, players, _ = state.village
    piles = tuple(map(_pile_of, range(len(PILE_KINDS)), action.stacks))
    return State(Village(options, piles, players, action.stacks), 0, 0, _FIRST_ROLL, (), b"")


@lru_cache(512)
def _pile_of(number: int, stack: str) -> Pile:
    return Pile(*PILE_KINDS[number], len(stack), stack.count("1"), stack.startswith("1"))


def _roll(state: State, action: Action) -> State:
    seat = state.active_seat
    step, rerolls = _after_rolling(action.faces, state.step.rerolls_left)
    log = state.log + log_entry(seat, action)
    if rerolls:
        return new(State, (state.village, state.turns_played, seat, step, rerolls, log))
    return _ask(state, state.village, step, log)


@lru_cache(2048)
def _after_rolling(dice: Dice, rerolls_left: int) -> tuple[Step, tuple[Action, ...]]:
    """The next step and, if rolling goes on, its legal actions."""
    if dice.count("wolf") >= WOLVES_TO_BLOW:
        return Step("blow", dice), ()
    if rerolls_left:
        return Step("reroll", dice, rerolls_left), choices.rerolls(dice)
    return Step("build", dice, unspent=tuple(d for part in PARTS for d in dice if d == part)), ()


def _reroll(state: State, action: Action) -> State:
    seat, step = state.active_seat, state.step
    step = new(Step, ("roll", step.dice, step.rerolls_left - 1, (), action))
    log = state.log + log_entry(seat, action)
    return new(State, (state.village, state.turns_played, seat, step, (), log))


def _stop(state: State, action: Action) -> State:
    step, _ = _after_rolling(state.step.dice, 0)
    return _ask(state, state.village, step, state.log + log_entry(state.active_seat, action))


def _build(state: State, action: Action) -> State:
    village, seat = state.village, state.active_seat
    number = PILE_NUMBER[action.material, action.part]
    piles, stacks = list(village.piles), list(village.stacks)
    tile, piles[number], stacks[number] = _take_top(number, stacks[number])
    players = place_tile(village.players, seat, tile, action.house, village.options.advanced)
    village = new(Village, (village.options, tuple(piles), players, tuple(stacks)))
    step = _after_paying(state.step.dice, state.step.unspent, number)
    return _ask(state, village, step, state.log + log_entry(seat, action, tile.has_pot))


@lru_cache(512)
def _take_top(number: int, stack: str) -> tuple[Tile, Pile, str]:
    return Tile(*PILE_KINDS[number], stack[0] == "1"), _pile_of(number, stack[1:]), stack[1:]


@lru_cache(4096)
def _after_paying(dice: Dice, unspent: Dice, pile_number: int) -> Step:
    material, part = PILE_KINDS[pile_number]
    first = unspent.index(part)
    return Step("build", dice, unspent=unspent[:first] + unspent[first + COST[material] :])


def place_tile(
    players: tuple[Player, ...], seat: int, tile: Tile, place: int | None, advanced: bool
) -> tuple[Player, ...]:
    """The players after a seat has put a tile on one of its houses, or started a new one."""
    houses, rewards = list(players[seat].houses), players[seat].rewards
    if place is None:
        houses.append(new(House, ((tile,),)))
    else:
        houses[place] = houses[place].with_tile(tile)
        card = card_material(houses[place]) if advanced and tile.part == "roof" else None
        if card and not any(card in player.rewards for player in players):
            rewards = (*rewards, card)
    changed = list(players)
    changed[seat] = new(Player, (tuple(houses), rewards, players[seat].score))
    return rescored(changed, seat, advanced) if tile.part == "roof" else tuple(changed)


def _done(state: State, action: Action) -> State:
    return _end_turn(state, state.village, state.log + log_entry(state.active_seat, action))


def _blow(state: State, action: Action) -> State:
    seat = state.active_seat
    step = new(Step, ("spin", state.step.dice, 0, (), action))
    log = state.log + log_entry(seat, action)
    return new(State, (state.village, state.turns_played, seat, step, (), log))


def _spin(state: State, action: Action) -> State:
    village = state.village
    seat, place = blown_house(state)
    house = village.players[seat].houses[place]
    remains = house.without(action.material)
    if remains != house:
        players = replace_house(village.players, seat, place, remains, village.options.advanced)
        village = new(Village, (village.options, village.piles, players, village.stacks))
    return _end_turn(state, village, state.log + log_entry(state.active_seat, action))


def blown_house(state: State) -> tuple[int, int]:
    """The owner and the place of the house that the spinner is about to hit."""
    blow = state.step.pending
    assert blow is not None and blow.house is not None
    return blow.seat, blow.house


def replace_house(
    players: tuple[Player, ...], seat: int, place: int, remains: House | None, advanced: bool
) -> tuple[Player, ...]:
    """The players after the wolf has left only this much of a house."""
    houses, rewards, score = players[seat]
    standing = houses[:place] + ((remains,) if remains else ()) + houses[place + 1 :]
    changed = list(players)
    changed[seat] = new(Player, (standing, rewards, score))
    return rescored(changed, seat, advanced) if houses[place].finished else tuple(changed)


def _ask(state: State, village: Village, step: Step, log: bytes) -> State:
    """The active seat's next decision, or the next turn if it has nothing to choose from."""
    seat = state.active_seat
    if legal := legal_actions(village, seat, step):
        return new(State, (village, state.turns_played, seat, step, legal, log))
    return _end_turn(state, village, log)


def _end_turn(state: State, village: Village, log: bytes) -> State:
    options, turns_played = village.options, state.turns_played + 1
    over = village.stacks.count("") >= options.piles_to_end or turns_played >= options.max_turns
    seat = turns_played % len(village.players)
    return new(State, (village, turns_played, seat, _OVER if over else _FIRST_ROLL, (), log))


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
