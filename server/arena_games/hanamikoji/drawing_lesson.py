"""Hanamikoji for somebody who has never seen it."""

from arena_games.drawing import Explanation, Option
from arena_games.hanamikoji.actions import COMPETE, DISCARD, GIFT, SECRET, TAKE, Kind

GOAL = (
    "End a round with more of a geisha's cards to win her. "
    "Four geishas, or 11 charm, win the match."
)


def tile_part(kind: Kind) -> str:
    return f"action-{kind}"


ACTIONS = {
    kind: Explanation(name, words, None if kind is TAKE else tile_part(kind))
    for kind, name, words in (
        (SECRET, "Secret", "Hide 1 card. It counts for you when the round ends."),
        (DISCARD, "Discard", "Hide 2 cards. They count for nobody."),
        (GIFT, "Gift", "Show 3 cards. Your opponent takes 1, and you get the other 2."),
        (COMPETE, "Compete", "Show 2 pairs. Your opponent takes one, and you get the other."),
        (TAKE, "Take", "What you take goes to your side. Your opponent gets the rest."),
    )
}

RULES = (
    (
        "The cards",
        "Each of the seven geishas has her own item and colour. The large number is her charm, "
        "and also how many of her cards there are. One card is removed unseen in each round. "
        "The small number, #0 to #6, is what bots and records call the card.",
    ),
    (
        "A turn",
        "You draw a card and use one of your four actions. Each serves once a round, in any "
        "order, so a round is four turns each.",
    ),
    *((ACTIONS[kind].name, ACTIONS[kind].words) for kind in (SECRET, DISCARD, GIFT, COMPETE)),
    (
        "Scoring a round",
        "Both secrets are turned up. Each geisha's gold marker moves to the side with more of "
        "her cards. On a tie it stays where it is.",
    ),
    (
        "The end",
        "After scoring, geishas worth 11 charm win. Failing that, four geishas win, whatever "
        "their charm. Otherwise the cards are dealt again and the markers stay. If the rounds "
        "run out, more geishas win, then more charm.",
    ),
)

OPTIONS = (Option("max_rounds", "Most rounds", "no limit in practice"),)
