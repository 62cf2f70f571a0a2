"""A contest's public pages as a report's files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arena_tournament.store.contest_database import has_contest
from arena_tournament.web.contest.data import bot_data, ladder_data, terms_data
from arena_tournament.web.contest.pages import ContestPages
from arena_tournament.web.contest.review import ContestReader, ContestReview
from arena_tournament.web.data import encode
from arena_tournament.web.pages import Pages


def contest_for_report(folder: Path) -> ContestReview | None:
    # The ladder may go on, but the report will not follow it.
    return replace(ContestReader(folder).read(), running=False) if has_contest(folder) else None


def contest_files(contest: ContestReview, top: Pages, within: Pages) -> Iterator[tuple[str, str]]:
    """Yields each file's path and text. `within` is for the pages in a board's folder."""
    paths, at_top, inner = top.links, ContestPages(top, contest), ContestPages(within, contest)
    yield paths.rules(), at_top.rules(None)
    yield "rules.json", encode(terms_data(contest.terms))
    if not contest.boards:
        return
    yield paths.ladder(), (first_page := at_top.ladder(contest.board()))
    if not contest.has_final:
        yield paths.leaderboard(), first_page
    yield "ladder.json", encode(ladder_data(contest, top.access))
    for board in contest.boards:
        yield paths.ladder(board.name), inner.ladder(board)
        for identity, versions in board.versions.items():
            page = paths.ladder_bot(board.name, contest.name_of(versions[-1].version))
            yield page, inner.bot(board, identity, [])
            yield page.removesuffix("html") + "json", encode(bot_data(contest, board, identity))
