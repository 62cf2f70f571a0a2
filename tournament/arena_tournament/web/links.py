"""Where each page is: on the server, or among a report's files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from functools import lru_cache
from typing import ClassVar
from urllib.parse import quote

from arena_tournament.store.logs import file_stem


class Links(ABC):
    """The pages' addresses. None stands for a page that is not there."""

    served: ClassVar[bool]

    @abstractmethod
    def static(self, name: str) -> str: ...

    @abstractmethod
    def overview(self) -> str: ...

    @abstractmethod
    def leaderboard(self, board: str | None = None) -> str: ...

    @abstractmethod
    def bot(self, board: str, name: str) -> str: ...

    @abstractmethod
    def ladder(self, board: str | None = None) -> str: ...

    @abstractmethod
    def ladder_bot(self, board: str, name: str) -> str: ...

    @abstractmethod
    def rules(self) -> str: ...

    @abstractmethod
    def matches(self, board: str, **wanted: str | int | None) -> str | None: ...

    @abstractmethod
    def meetings(self, board: str, bot: str) -> Callable[[str], str]:
        """Returns a function from an opponent to its matches with the bot.

        It is quick, for the cross table.
        """

    @abstractmethod
    def match(
        self, match_id: str, move: int | None = None, seat: int | None = None
    ) -> str | None: ...

    @abstractmethod
    def positions(self, match_id: str) -> str:
        """Gives the address of a match's pictures, for a page that plays it by itself."""

    @abstractmethod
    def tie(self, board: str, place: tuple[int, int, int]) -> str:
        """Gives a tie's address, from its stage, its round and its number in the round."""

    @abstractmethod
    def presentation(self, board: str) -> str: ...


class ServerLinks(Links):
    """The server's addresses. Names travel in the query, where a slash or a dot means nothing."""

    served = True

    def static(self, name: str) -> str:
        return f"/static/{name}"

    def overview(self) -> str:
        return "/overview"

    def leaderboard(self, board: str | None = None) -> str:
        return "/" + query(board=board)

    def bot(self, board: str, name: str) -> str:
        return "/bot" + query(board=board, name=name)

    def ladder(self, board: str | None = None) -> str:
        return "/ladder" + query(board=board)

    def ladder_bot(self, board: str, name: str) -> str:
        return "/ladder" + self.bot(board, name)

    def rules(self) -> str:
        return "/rules"

    def matches(self, board: str, **wanted: str | int | None) -> str:
        return "/matches" + query(board=board, **wanted)

    def meetings(self, board: str, bot: str) -> Callable[[str], str]:
        start = self.matches(board, bot=bot, opponent="")
        return lambda opponent: start + _quoted(opponent)

    def match(self, match_id: str, move: int | None = None, seat: int | None = None) -> str:
        return f"/matches/{match_id}{query(move=move, seat=seat)}"

    def positions(self, match_id: str) -> str:
        return f"/api/matches/{match_id}/positions"

    def tie(self, board: str, place: tuple[int, int, int]) -> str:
        return "/tie" + query(board=board, stage=place[0], round=place[1], number=place[2])

    def presentation(self, board: str) -> str:
        return "/present" + query(board=board)


class ReportLinks(Links):
    """A report's addresses, which are relative so that it opens from any place.

    `root` leads from a page to the top.
    """

    served = False

    def __init__(self, root: str, replays: Container[str]) -> None:
        self._root, self._replays = root, replays

    def static(self, name: str) -> str:
        return f"{self._root}static/{name}"

    def overview(self) -> str:
        return f"{self._root}overview.html"

    def leaderboard(self, board: str | None = None) -> str:
        return f"{self._root}index.html" if board is None else self._on(board, "index")

    def bot(self, board: str, name: str) -> str:
        return self._on(board, f"bot-{_ascii_stem(name)}")

    def ladder(self, board: str | None = None) -> str:
        return f"{self._root}ladder.html" if board is None else self._on(board, "ladder")

    def ladder_bot(self, board: str, name: str) -> str:
        return self._on(board, f"ladder-{_ascii_stem(name)}")

    def rules(self) -> str:
        return f"{self._root}rules.html"

    def matches(self, board: str, **wanted: str | int | None) -> str | None:
        return (
            None
            if any(value is not None for value in wanted.values())
            else self._on(board, "matches")
        )

    def meetings(self, board: str, bot: str) -> Callable[[str], str]:
        table = f"{self.bot(board, bot)}#opponents"
        return lambda opponent: table

    def match(self, match_id: str, move: int | None = None, seat: int | None = None) -> str | None:
        if match_id not in self._replays:
            return None
        return f"{self._root}matches/{match_id}.html{query(move=move, seat=seat)}"

    def positions(self, match_id: str) -> str:
        return f"{self._root}matches/{match_id}.js"

    def tie(self, board: str, place: tuple[int, int, int]) -> str:
        return self._on(board, "tie-{}-{}-{}".format(*place))

    def presentation(self, board: str) -> str:
        return self._on(board, "present")

    def _on(self, board: str, page: str) -> str:
        return f"{self._root}board-{_ascii_stem(board)}/{page}.html"


def query(**values: str | int | None) -> str:
    pairs = [f"{key}={_quoted(value)}" for key, value in values.items() if value is not None]
    return "?" + "&".join(pairs) if pairs else ""


@lru_cache(4096)
def _quoted(value: str | int) -> str:
    return quote(str(value), safe="")


@lru_cache(4096)
def _ascii_stem(name: str) -> str:
    """Makes a file name of ASCII letters.

    Hosts and file systems disagree about other letters. The stem's hash keeps names apart.
    """
    return file_stem(name).encode("ascii", "ignore").decode()
