"""What the cells of a results file say. Each function raises ValueError with what is wrong."""

import math
import re
import unicodedata
from functools import lru_cache

from arena_tournament.reporting.results_formats.headings import SIDES, plain
from arena_tournament.text.spreadsheet import original_text
from arena_tournament.text.terminal import notify

#: The rank of those who were not placed. They tie with each other.
UNPLACED = math.inf
NOTHING = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"))
NO_FAULT = NOTHING | {"0", "false", "no"}
NO = NO_FAULT | {"0.0", "0,0", "n", "f"}

_NOT_PLACED = frozenset((
    "nc", "dq", "dsq", "dnf", "dns", "dnq", "dnpq", "dnc", "ret", "retired", "disqualified", "ex",
    "exc", "wd", "withdrawn", "cut", "mc", "otl", "unplaced", "notclassified", "didnotfinish",
))  # fmt: skip
_UNFINISHED = NOTHING | frozenset((
    "*", "?", "–", "—", "+/-", "-/+", "-/-", "+:-", "-:+", "-:-", "+-", "-+", "--", "p-p", "nr",
    "no result", "postponed", "abandoned", "cancelled", "canceled", "unfinished", "ongoing", "tbd",
))  # fmt: skip
_POINTS = {
    **dict.fromkeys(("win", "won", "w", "true", "yes", "1"), 1.0),
    **dict.fromkeys(("loss", "lost", "lose", "l", "false", "no", "0"), 0.0),
}
_DRAW = re.compile(r"(draw|drawn|tie|tied|equal)\b.*|both[ _]?(bad|good)|[dtx=½]|1/2|0?[.,]50*")
_RANK = re.compile(
    r"'?(?:T-?|=)?([+-]?\d{1,15}(?:[.,]\d*)?(?:e[+-]?\d{1,2})?)(?:st|nd|rd|th|=)?", re.I
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.I)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’\xa0\u202f])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_GOALS = r"(1/2|\d*½|\d+(?:[.,]5)?)"
_SCORELINE = re.compile(rf"{_GOALS} *[-–—−:] *{_GOALS}(?: *(?:\(.*\)|a\.?e\.?t\.?|ot|so))?")
#: A spreadsheet takes 1-0 for January 2000, which can be undone, and 2-1 for a day, which cannot.
_ONE_NIL = re.compile(r"jan\w*[-. ]+00")
_DATE = re.compile(r"\d+[-. ]+[a-zä]{3}\w*|[a-zä]{3}[-. ]+\d+|\d+[/.-]\d+[/.-]\d+.*")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\u2060]")


@lru_cache(maxsize=10_000)
def name_in(cell: str) -> str:
    visible = re.sub(r"[\t\n\xa0]+", " ", _INVISIBLE.sub("", original_text(cell)))
    return unicodedata.normalize("NFC", visible).strip()


@lru_cache(maxsize=1000)
def rank_in(cell: str) -> float:
    if found := _RANK.fullmatch(cell):
        return float(found[1].replace(",", "."))
    if not _is_unplaced(cell):
        raise ValueError(f"the rank {cell[:80]!r} is not a number, nor a word such as DNF")
    return UNPLACED


def rank_by_result(cell: str) -> float:
    """The rank of a player whose own result is a win, a draw or a loss."""
    if (points := _points_in(cell.casefold())) is not None:
        return -points
    if not (_is_unplaced(cell) or cell.casefold() in _UNFINISHED):
        raise ValueError(
            f"the result {cell[:80]!r} is no win, draw or loss; if the column holds ranks or "
            "scores, say so with --columns"
        )
    return UNPLACED


class Scores:
    """Reads scores, and says once how it took a mark that may set off thousands or decimals."""

    def __init__(self, semicolons: bool) -> None:
        #: Spreadsheets that write decimal commas separate their cells with semicolons.
        self._thousands = "" if semicolons else ","
        self._doubtful = ",." if semicolons else ","

    def rank(self, cell: str) -> float:
        text = cell.lstrip("'").replace("−", "-")
        if grouped := _GROUPED.fullmatch(text):
            mark = grouped[1]
            certain = bool(grouped[2] or grouped[3]) or mark not in ",."
            if certain or mark == self._thousands:
                text = text.replace(mark, "")
            if not certain and mark in self._doubtful:
                self._doubtful = self._doubtful.replace(mark, "")
                notify(
                    f"warning: the score {cell!r} and its like are read as {text.replace(',', '.')}"
                )
        if _NUMBER.fullmatch(text := text.replace(",", ".")):
            return -float(text)
        if text in ("½", "1/2"):
            return -0.5
        if not (_is_unplaced(cell) or cell.casefold() in _UNFINISHED):
            raise ValueError(f"the score {cell[:80]!r} is not a number")
        return UNPLACED


class Verdicts:
    """Reads the result or the winner of a game between two: the first's points, or None."""

    def __init__(self, role: str, headings: tuple[str, str]) -> None:
        self._role = role
        first, second = map(plain, headings)
        self._words = {first: 1.0, second: 0.0}
        for sides in SIDES:
            for ours, theirs in (sides, sides[::-1]):
                if _differ_by(first, second, ours, theirs):
                    self._words |= {ours: 1.0, theirs: 0.0}
                    if "home" in sides:
                        self._words |= {"h": float(ours == "home"), "a": float(ours != "home")}
                    elif "white" in sides and role == "winner":
                        self._words |= {"w": float(ours == "white"), "b": float(ours != "white")}
        self._chess = "white" in self._words
        self._uses: set[str] = set()
        self._known: dict[str, float | None] = {}

    def points(self, cell: str, first: str, second: str) -> float | None:
        name = name_in(cell)
        if name and name in (first, second) and (self._role == "winner" or not name.isdigit()):
            points = float(name == first)
            if self._words.get(plain(name), points) != points:
                self._note_use(cell, "a player")
            return points
        if cell not in self._known:
            try:
                self._known[cell] = self._read(cell)
            except ValueError:
                named = [name.casefold() == one.casefold() for one in (first, second)]
                if sum(named) != 1:
                    raise
                return float(named[0])
            if plain(cell) in self._words:
                self._note_use(cell, "a side")
        return self._known[cell]

    def _note_use(self, cell: str, use: str) -> None:
        """Players may be named 1 and 2, or A and B, so long as the column means just one thing."""
        self._uses.add(use)
        if len(self._uses) > 1:
            raise ValueError(
                f"the {self._role} {cell[:80]!r} could mean a player of that name or a side; "
                "rename those players"
            )

    def _read(self, cell: str) -> float | None:
        text = re.sub(r'^\'|^="(.*)"$', r"\1", cell.casefold())
        if text in _UNFINISHED or (self._chess and text == "0-0"):
            return None
        if scoreline := _SCORELINE.fullmatch(text):
            ours, theirs = (
                float(goals.replace("1/2", "½").replace("½", ".5").replace(",", "."))
                for goals in scoreline.groups()
            )
            return (ours > theirs) + (ours == theirs) / 2
        if _ONE_NIL.fullmatch(text):
            return 1.0
        if _DRAW.fullmatch(text):
            return 0.5
        word = re.sub(r"(wins?|won)$", "", plain(re.sub(r"[.,]0+$", "", text)))
        # As a result, 1 and 0 are points. Read also as sides, 2, 1 and 0 could mean anything.
        is_side = self._role == "winner" or not word.isdigit()
        if word in self._words and is_side and not text.startswith("-"):
            return self._words[word]
        points = _points_in(text)
        if self._role == "result" and points is not None and "0" not in self._words:
            return points
        if _DATE.fullmatch(text):
            raise ValueError(
                f"the {self._role} {cell[:80]!r} is a date; a spreadsheet seems to have changed "
                "the scores, so import that column as text"
            )
        known = "a score such as 2-1, a win, draw or loss" if self._role == "result" else "a tie"
        words = (word for word in self._words if self._role == "winner" or not word.isdigit())
        raise ValueError(
            f"the {self._role} {cell[:80]!r} is not {known}, a player of this game or one of "
            + ", ".join(words)
        )


def _differ_by(first: str, second: str, ours: str, theirs: str) -> bool:
    """Whether the headings are alike but for these two words."""
    return any(
        first[: found.start()] + theirs + first[found.end() :] == second
        for found in re.finditer(ours, first)
    )


def _points_in(text: str) -> float | None:
    return 0.5 if _DRAW.fullmatch(text) else _POINTS.get(re.sub(r"[.,]0+$", "", text))


def _is_unplaced(cell: str) -> bool:
    return cell.casefold() in NOTHING or plain(cell) in _NOT_PLACED
