"""A ladder's league file as it was at the start, for teams that are still to come."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arena_tournament.league.boards import read_boards
from arena_tournament.league.league_file import open_league
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.model.league import Entry, League
from arena_tournament.text.terminal import notify


class OpenLeague:
    """Is read once, so that an edit for the final is not half applied when a contest reopens."""

    def __init__(self, league: League) -> None:
        assert league.path is not None
        self.league = league
        self._document, self._section = open_league(league.path)

    def with_entries(self, entries: Sequence[Entry]) -> League:
        """Gives the league of these bots alone, without what its boards say of the final."""
        boards = read_boards(self._section, entries, self._document, open_field=True)
        boards = tuple(replace(board, tables=None, gauntlet=(), stages=()) for board in boards)
        return replace(self.league, entries=tuple(entries), boards=boards)

    def warn_of_unknown_bots(self, teams: Collection[str]) -> None:
        """Names those that the ladder would pass over. It is no error: a team may yet be added."""
        known = [*(entry.name for entry in self.league.entries), *teams]
        named = dict.fromkeys(self._section.anchor or (), "anchor")
        for board in self._section.games:
            named |= dict.fromkeys(board.anchor or (), "anchor")
            named |= dict.fromkeys(board.bots or (), "bots")
        for name, key in named.items():
            if name not in known:
                hint = suggestion(name, known)
                notify(f"warning: `{key}`: no bot or team is called {quoted(name)}{hint}")
