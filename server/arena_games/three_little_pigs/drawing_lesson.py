"""The Three Little Pigs for somebody who has never seen it."""

from arena_games.drawing import Explanation, Option
from arena_games.three_little_pigs.options import Options

GOAL = (
    "Roll dice to buy doors, windows and roofs, and build houses of them. "
    "Only a house with a roof scores, and the most points win."
)

ACTIONS = {
    "stop": Explanation(
        "Keep", "Stop rolling and build: 2 equal dice buy a straw tile, 3 wood and 4 brick."
    ),
    "reroll": Explanation(
        "Reroll", "Roll some dice again. A wolf stays, and two wolves make you the wolf."
    ),
    "build": Explanation(
        "Build",
        "A door or a window starts a house or adds to one. A roof finishes it, and then it scores.",
    ),
    "done": Explanation("End", "Buy nothing more. Dice are not saved for later."),
    "blow": Explanation(
        "Blow",
        "The house loses its tiles of the material that you spin: straw 3 times in 6, wood 2, "
        "brick 1.",
    ),
}

_SCORING = "A finished house scores 2 for each straw tile, 3 for wood and 4 for brick"


def rules(options: Options) -> list[tuple[str, str]]:
    scoring = f"{_SCORING}, plus 1 for the house and 1 for each flower pot."
    if options.advanced:
        scoring = (
            f"{_SCORING}. Cards of 3 points go to the sole leader in flower pots, in houses and in "
            "height, counting finished houses at the end. Cards of 2 points go for good to the "
            "first to finish a house with a door and a window all of straw, of wood and of brick."
        )
    return [
        (
            "Rolling",
            "Roll five dice, then roll any of them again up to twice. Only the black dice have a "
            "wolf, and a wolf cannot be rolled again.",
        ),
        (
            "Building",
            "Equal dice buy a tile of that part: 2 for straw, 3 for wood, 4 for brick. "
            f"{ACTIONS['build'].words} A house has one door at most, and may mix materials.",
        ),
        (
            "The wolf",
            "With two wolves you do not build, but blow at somebody else's house. "
            + ACTIONS["blow"].words,
        ),
        ("Scoring", scoring),
        (
            "The end",
            f"The match ends with the turn that leaves {options.piles_to_end} of the piles empty, "
            f"or after {options.max_turns} turns. The most points win, and a tie goes to more "
            "finished houses.",
        ),
    ]


def offered_options(options: Options) -> list[Option]:
    return [
        Option("advanced", "Advanced scoring, with reward cards", options.advanced),
        Option("piles_to_end", "Empty piles to end", "as many as players"),
        Option("max_turns", "Most turns", options.max_turns),
        Option("pots", "Flower pots in each pile", list(options.pots)),
    ]
