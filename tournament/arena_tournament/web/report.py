"""A league's pages as static files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from arena_tournament.reporting.export import match_as_json
from arena_tournament.web.access import Access
from arena_tournament.web.bot_profile import profile_of
from arena_tournament.web.contest.report import contest_files, contest_for_report
from arena_tournament.web.cups.report import cup_files, deciding_rows
from arena_tournament.web.data import encode, leaderboard_data, profile_data
from arena_tournament.web.links import ReportLinks
from arena_tournament.web.match_list import Filter, MatchPage, find_rows, list_rows, rows_of_deal
from arena_tournament.web.pages import STATIC_FILES, Pages
from arena_tournament.web.report_analysis import ReportAnalysis
from arena_tournament.web.report_folder import check_replaceable, replace_report
from arena_tournament.web.review import BoardReview, Review, read_review

_SERVER_ONLY = (
    "costliest.js",
    "live.js",
    "open_matches.js",
    "play.js",
    "play_picking.js",
    "play_setup.js",
)


def write_report(
    folder: Path, out: Path, replays: int, logs: bool, analyse: bool = False
) -> Review:
    """Writes a report, with at most `replays` matches of each board, which it may `analyse`."""
    check_replaceable(out)
    review = read_review(folder)
    # A run may go on, but the report will not follow it.
    review = replace(review, leaderboard=replace(review.leaderboard, running=False))
    replace_report(out, _files(review, replays, Access.to_folder(folder, logs), analyse))
    return review


def choose_replays(board: BoardReview, most: int) -> list[int]:
    """Chooses places in the outcomes, by whole deals. The bots take turns, best first.

    Each asks for its latest fault, loss and win, then for the ones before those, and so on.
    The matches that decided a cup's ties come before all those.
    """
    players = board.plan.conditions.players
    asked = (
        Filter(fault="any"),
        Filter(result="loss"),
        Filter(result="win"),
        Filter(result="draw"),
    )
    wishes = [
        find_rows(board, Filter(row.bot, None, kind.result, kind.fault))[:most].tolist()
        for kind in asked
        for row in board.rated.ratings[:most]
    ]
    chosen = dict.fromkeys(islice(deciding_rows(board), most))
    for row in chain.from_iterable(zip_longest(*wishes)):
        if len(chosen) == most:
            break
        if row is not None and row not in chosen:
            deal = rows_of_deal(board, row) if most - len(chosen) >= players else [row]
            chosen |= dict.fromkeys(deal)
    return sorted(chosen, reverse=True)


def _files(
    review: Review, replays: int, access: Access, analyse: bool
) -> Iterator[tuple[str, str]]:
    """Each file's path within the report, and its text."""
    chosen = {
        board.name: list_rows(board, choose_replays(board, replays)) for board in review.boards
    }
    ids = {match.match for matches in chosen.values() for match in matches}
    shown = [review.match(match) for match in sorted(ids)]
    analysis = ReportAnalysis(review, shown, analyse)
    paths = ReportLinks("", ids)
    contest = contest_for_report(review.folder)
    top = Pages(paths, access, contest=lambda: contest)
    pages = replace(top, links=ReportLinks("../", ids))
    for file in sorted(STATIC_FILES.iterdir()):
        if file.name not in _SERVER_ONLY:
            yield paths.static(file.name), file.read_text(encoding="utf-8")
    yield paths.leaderboard(), top.leaderboard(review)
    yield paths.overview(), top.overview(review)
    yield "leaderboard.json", encode(leaderboard_data(review, access))
    for board in review.boards:
        yield paths.leaderboard(board.name), pages.leaderboard(review, board.name)
        listed = MatchPage(len(chosen[board.name]), 1, 1, chosen[board.name])
        yield str(paths.matches(board.name)), pages.matches(review, board, Filter(), listed)
        yield from cup_files(review, board, paths, pages)
        for bot in board.bots:
            profile = profile_of(review, board, bot)
            page = paths.bot(board.name, bot)
            yield page, pages.bot(review, profile, analysis.listing(board, bot))
            yield page.removesuffix("html") + "json", encode(profile_data(profile, access))
    for match in shown:
        page = str(paths.match(match.id))
        viewers = [None, *range(len(match.bots))]
        yield page, pages.replay(review, match, viewers, analysis=analysis.of_match(match))
        yield page.removesuffix("html") + "json", encode(match_as_json(access.match(match)))
    if contest:
        # Last, since a ladder takes the first page's place.
        yield from contest_files(contest, top, pages)
