"""Turns a results file's rows into seats on its boards, as its layout says."""

from collections.abc import Iterable, Iterator

from arena_tournament.reporting.results_formats import cells
from arena_tournament.reporting.results_formats.board import BoardRows
from arena_tournament.reporting.results_formats.layout import Layout

UNNAMED_BOARD = "results"

#: A row's cells, by role.
Row = dict[str, str]


class RowReader:
    def __init__(self, layout: Layout, semicolons: bool) -> None:
        self.boards: dict[str, BoardRows] = {}
        #: The columns that `by_role` takes.
        self.places = [place for places in layout.columns.values() for place in places]
        self._layout = layout
        self._scores = cells.Scores(semicolons)
        self._verdicts = {
            role: cells.Verdicts(role, (layout.heading("player1"), layout.heading("player2")))
            for role in ("winner", "result")
            if {role, "player1"} <= set(layout.columns)
        }

    def by_role(self, rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, Row]]:
        columns = self._layout.columns
        for line, row in rows:
            if len(row) > len(columns):
                row = [" ".join(row.pop(0) for _ in places).strip() for places in columns.values()]
            yield line, dict(zip(columns, row, strict=True))

    def add(self, line: int, row: Row) -> None:
        """Takes in a row, or raises ValueError with what is wrong in it."""
        name = cells.name_in(row.get("board", "")) or UNNAMED_BOARD
        board = self.boards.get(name) or self.boards.setdefault(name, BoardRows(name))
        deal, game = row.get("deal", ""), row.get("game", "")
        if "player" in row:
            player, rank = self._player(row)
            fault = row.get("fault", "").casefold() not in cells.NO_FAULT
            board.seat(board.match(line, row["match"], deal, game), player, rank, fault)
            return
        roles = ("winner", "loser") if "loser" in row else ("player1", "player2")
        first, second = cells.name_in(row[roles[0]]), cells.name_in(row[roles[1]])
        match = board.match(line, None, deal, game)
        ranks = self._ranks(row, first, second)
        board.seat(match, _known(first), ranks[0])
        board.seat(match, _known(second), ranks[1])

    def _player(self, row: Row) -> tuple[str, float]:
        name = cells.name_in(row["player"])
        if not row["match"]:
            raise ValueError("the match is missing")
        if not self._layout.own:
            name = _known(name)
        elif not name:
            raise ValueError("the player is missing")
        elif row["rank"].casefold() in cells.NOTHING:
            problem = f"{row['rank']!r} is not a number" if row["rank"] else "is missing"
            raise ValueError(f"the rank {problem}; write DNF for a player without a place")
        if "rank" in row:
            return name, cells.rank_in(row["rank"])
        if "score" in row:
            return name, self._scores.rank(row["score"])
        return name, cells.rank_by_result(row["result"])

    def _ranks(self, row: Row, first: str, second: str) -> tuple[float, float]:
        if "loser" in row:
            return 0, float(row.get("draw", "").casefold() in cells.NO)
        for role, verdicts in self._verdicts.items():
            if (points := verdicts.points(row[role], first, second)) is not None:
                return 1 - points, points
        # Many files leave the winner of a draw empty, and then the scores tell.
        if "score1" in row and not self._lacks_a_score(row):
            return self._scores.rank(row["score1"]), self._scores.rank(row["score2"])
        return cells.UNPLACED, cells.UNPLACED

    def _lacks_a_score(self, row: Row) -> bool:
        """On Kaggle an agent that fails gets no reward. Elsewhere the score was not recorded."""
        lacking = {row["score1"].casefold(), row["score2"].casefold()} & cells.NOTHING
        return bool(lacking) and "reward" not in self._layout.heading("score1").casefold()


def _known(name: str) -> str:
    """PGN has a question mark for a player who is not known, and databases have \\N."""
    return "" if name in ("?", "\\N") else name
