"""What a board's stages add to a report."""

from collections.abc import Iterator

import numpy as np

from arena_tournament.web.data import encode
from arena_tournament.web.links import Links
from arena_tournament.web.pages import Pages
from arena_tournament.web.replay import replay_of
from arena_tournament.web.review import BoardReview, Review


def deciding_rows(board: BoardReview) -> Iterator[int]:
    """Yields the deciding matches' places in the board's outcomes, from the final backwards."""
    for match in board.cup.deciding_matches() if board.cup else ():
        yield from np.flatnonzero(board.outcomes.match == np.uint64(int(match, 16))).tolist()


def cup_files(
    review: Review, board: BoardReview, paths: Links, pages: Pages
) -> Iterator[tuple[str, str]]:
    """Yields the path and text of the ties' pages, the presentation, and the matches it plays."""
    if board.cup is None:
        return
    yield paths.presentation(board.name), pages.presentation(review, board, board.cup)
    for stage in board.cup.stages:
        for tie in stage.ties if stage.lists_ties else ():
            if not tie.is_bye:
                yield paths.tie(board.name, tie.place), pages.tie(review, board, tie)
    for match in filter(paths.match, dict.fromkeys(board.cup.deciding_matches())):
        replay = replay_of(pages.access.match(review.match(match)), None)
        yield paths.positions(match), f"window.arenaPositions = {encode(replay)};\n"
