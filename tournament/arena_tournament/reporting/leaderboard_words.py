"""What every leaderboard says in the same words: in the terminal, as Markdown and on the web."""

from collections.abc import Iterator, Sequence

from arena_tournament.reporting.cups.words import cup_verdict
from arena_tournament.reporting.leaderboard import RatedBoard, Standing
from arena_tournament.text.amounts import percent_text

FAILED_BUILD = "its latest build failed, so an earlier build plays"
ONE_END = (
    "A bot whose interval has one end won or lost every match against the rest, alone or in a "
    "group, so its Elo reflects only how many it played."
)

_MOST_NAMED = 4
#: Two sides that differ by less than this share of the wider look the same.
_LOPSIDED = 0.1


def interval_text(board: RatedBoard, standing: Standing, sign: str = "±") -> str:
    """Gives a rating's interval as one margin, or by its ends where it is lopsided."""
    if board.anchor and board.anchor[0] == standing.bot:
        return "fixed"
    return margin_text(standing.elo, standing.lower, standing.upper, sign)


def margin_text(elo: float, lower: float | None, upper: float | None, sign: str = "±") -> str:
    if lower is not None and upper is not None:
        narrower, wider = sorted([elo - lower, upper - elo])
        if wider - narrower <= _LOPSIDED * wider:
            return f"{sign}{wider:.0f}"
    return ends_text(lower, upper)


def ends_text(lower: float | None, upper: float | None) -> str:
    if lower is None:
        return "" if upper is None else f"{round(upper)} or less"
    return f"{round(lower)} or more" if upper is None else f"{round(lower)} to {round(upper)}"


def likelihood_text(standing: Standing) -> str:
    """Says how likely a bot is to be stronger than the next, which is never certain."""
    likelihood = standing.stronger_than_next
    return "" if likelihood is None else percent_text(min(likelihood, 0.999))


def verdict(board: RatedBoard) -> str:
    """Says who has won or is leading, or why nobody played. It is empty if there is no telling."""
    if board.partial:
        return "These are one bot's matches only, so they do not tell who won."
    if board.why_unplayed:
        outcome = f"{board.walkover} wins by walkover" if board.walkover else "There is no winner"
        return f"{outcome}: {board.why_unplayed}."
    if board.cup:
        return cup_verdict(board.cup)
    is_final = board.complete and not board.ladder
    if len(board.leaders) > 1:
        shared = "first place" if is_final else "the lead"
        return f"Too close to call: {names_text(board.leaders)} share {shared}."
    return "".join(f"{bot} {'wins' if is_final else 'leads'}." for bot in board.leaders)


def remarks(board: RatedBoard, bot: str) -> Iterator[str]:
    """Yields the clauses that a reader must know about a bot before trusting its row."""
    if bot in board.failed_builds:
        yield FAILED_BUILD
    if bot in board.untried:
        earlier = any(standing.bot == bot for standing in board.ratings)
        yield (
            "its new version has not finished its trial, so these results are the earlier one's"
            if earlier
            else "it has not finished its trial"
        )


def board_remarks(board: RatedBoard) -> list[tuple[str, str]]:
    """Lists each of the `remarks` with its bot."""
    bots = sorted({*board.failed_builds, *board.untried})
    return [(bot, remark) for bot in bots for remark in remarks(board, bot)]


def names_text(names: Sequence[str]) -> str:
    """Lists two or more names, or the first few of many."""
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}"
