"""The bots that meet, and the round in which they do."""

from typing import NamedTuple

#: The names of the bots that meet, sorted. Their slots go by their identities, so that a
#: bot that is renamed keeps its own.
Table = tuple[str, ...]


class Round(NamedTuple):
    """An occasion for the same bots to meet again, on other deals."""

    #: What it is a round of, such as a stage.
    series: str
    #: From 1.
    number: int


#: The round of a table that meets only once, as in a plain league.
NO_ROUND = Round("", 0)


class TableInRound(NamedTuple):
    table: Table
    round: Round = NO_ROUND
