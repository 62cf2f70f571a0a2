"""Which columns of a results file hold what: by their headings, or as the user names them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena_tournament.model.errors import InputError
from arena_tournament.reporting.results_formats import headings as usual
from arena_tournament.reporting.results_formats.headings import plain

#: For each role, the places of its columns. The cells of several are joined.
Columns = dict[str, tuple[int, ...]]

_SHARED = ("deal", "board", "game")
_BY_PLAYER = ("match", "player", "rank", "score", "result", "fault", *_SHARED)
_BY_GAME = ("player1", "player2", "winner", "score1", "score2", "result", *_SHARED)
_BY_WINNER = ("winner", "loser", "draw", *_SHARED)
_OUTCOMES = {"rank", "score", "result", "winner", "score1", "score2"}
_MOST_HEADINGS_SHOWN = 40
_EXAMPLES = (
    "Name the columns with --columns, in one of these ways:\n"
    "  match=A,player=B,rank=C        or score=C, or result=C\n"
    "  player1=A,player2=B,result=C   or winner=C, or score1=C,score2=D\n"
    "  winner=A,loser=B"
)


@dataclass(frozen=True)
class Layout:
    headings: Sequence[str]
    columns: Columns
    #: Whether the headings are our own. Such a file must have every rank, and no lone player.
    own: bool = False

    def heading(self, role: str) -> str:
        return "+".join(self.headings[place].strip() for place in self.columns[role])

    def __str__(self) -> str:
        row = "player" if "player" in self.columns else "game"
        named = ",".join(f"{role}={self.heading(role)}" for role in self.columns)
        notes = {"rank": "a lower rank is better", "score": "a higher score is better"}
        if "player1" in self.columns:
            notes = {"score1": notes["score"], "result": "results are as player1 sees them"}
        note = "".join(f"; {notes[role]}" for role in self.columns if role in notes)
        return f"a row for each {row} (--columns {named}{note})"


class UnclearHeadings(Exception):
    """The headings do not say how to read the file."""

    def __init__(self, problem: str, known: int) -> None:
        super().__init__(problem)
        #: How many were recognised, by which the likeliest header is chosen.
        self.known = known

    def explained(self, headings: Sequence[str]) -> str:
        named = [repr(heading.strip()[:40]) for heading in headings if heading.strip()]
        if (more := len(named) - _MOST_HEADINGS_SHOWN) > 0:
            named[-more:] = [f"and {more} more"]
        return f"{self}. The headings are {', '.join(named)}.\n{_EXAMPLES}"


def check_roles(given: Mapping[str, str]) -> None:
    roles = dict.fromkeys((*_BY_PLAYER, *_BY_GAME, *_BY_WINNER))
    for role in given:
        if role not in roles:
            raise InputError(f"--columns has no role {role!r}; the roles are {', '.join(roles)}")
    if not any(set(given) <= set(kind) for kind in (_BY_PLAYER, _BY_GAME, _BY_WINNER)):
        raise InputError(f"the roles {', '.join(given)} do not go together. {_EXAMPLES}")
    if len(set(given) & (_OUTCOMES - {"score2"})) > 1 and "player" in given:
        raise InputError("--columns takes only one of rank, score and result")


def own_layout(headings: Sequence[str]) -> Layout | None:
    columns = _Header(headings).find(usual.OWN)
    complete = {"match", "player", "rank"} <= set(columns)
    return Layout(headings, columns, own=True) if complete else None


def find_layout(headings: Sequence[str], given: Mapping[str, str]) -> Layout:
    """Takes the given headings for their roles, and looks for the other roles' usual ones."""
    header = _Header(headings)
    named = header.take(given)
    kinds = {_BY_PLAYER: _by_player, _BY_GAME: _by_game, _BY_WINNER: _by_winner}
    readings = []
    for roles, recognise in kinds.items():
        if set(given) <= set(roles):
            for found in recognise(header, named):
                if _OUTCOMES & set(named) and roles != _BY_WINNER:
                    partner = {"score1", "score2"} if {"score1", "score2"} & set(named) else set()
                    found = {r: at for r, at in found.items() if r not in _OUTCOMES - partner}
                columns = found | named
                readings.append({role: columns[role] for role in roles if columns.get(role)})
    complete = [Layout(headings, columns) for columns in readings if not _lacking(columns)]
    # Beside two players, a winner and a loser only say the same again.
    complete = [one for one in complete if "loser" not in one.columns] or complete
    if len(complete) > 1:
        ways = ", or ".join(map(str, complete))
        raise UnclearHeadings(f"the file could have {ways}", len(headings))
    if not complete:
        nearest = max(readings, key=lambda columns: len(set(columns) - set(_SHARED)))
        problem = f"no column is known to hold {_lacking(nearest)}"
        raise UnclearHeadings(problem, len(set(nearest) - set(_SHARED)))
    return complete[0]


def _lacking(columns: Columns) -> str:
    """Words what the columns lack, if anything."""
    has = set(columns)
    if has & {"player1", "player2", "score1", "score2"}:
        needs = {"player1": "player1" in has, "player2": "player2" in has}
        needs["the result"] = bool(has & {"winner", "result"}) or {"score1", "score2"} <= has
        needs["the other score"] = ("score1" in has) == ("score2" in has)
    elif has & {"winner", "loser"}:
        needs = {"the winner": "winner" in has, "the loser": "loser" in has}
    else:
        needs = {"the match": "match" in has, "the player": "player" in has}
        needs["the rank or score"] = bool(has & _OUTCOMES)
    return " or ".join(what for what, met in needs.items() if not met)


class _Header:
    def __init__(self, headings: Sequence[str]) -> None:
        self._written = [heading.strip() for heading in headings]
        #: A column that has its role is blanked, so that it gets no other.
        self.free = [plain(heading) for heading in headings]

    def take(self, given: Mapping[str, str]) -> Columns:
        """Finds the given headings. An empty one says that its role has no column."""
        named: Columns = {}
        for role, heading in given.items():
            parts = [heading] if heading in self._written else heading.split("+")
            named[role] = tuple(self._place(part.strip(), len(named)) for part in parts if heading)
        for places in named.values():
            for place in places:
                self.free[place] = ""
        return named

    def find(self, table: Mapping[str, Sequence[str]]) -> Columns:
        return {role: at for role, among in table.items() if (at := self.first(among))}

    def first(self, among: Iterable[str]) -> tuple[int, ...]:
        return next(((self.free.index(one),) for one in among if one in self.free), ())

    def pair(self, roles: tuple[str, str], among: Iterable[Sequence[str]]) -> Columns:
        for pair in among:
            if pair[0] in self.free and pair[1] in self.free:
                return {r: (self.free.index(one),) for r, one in zip(roles, pair, strict=True)}
        return {}

    def _place(self, heading: str, known: int) -> int:
        if heading in self._written:
            return self._written.index(heading)
        if plain(heading) and plain(heading) in self.free:
            return self.free.index(plain(heading))
        raise UnclearHeadings(f"no column is headed {heading!r}", known)


def _by_player(header: _Header, named: Columns) -> list[Columns]:
    found = header.find(usual.BY_PLAYER)
    if "match" in found and "match" not in named:
        if found["match"] == found.get("game"):
            del found["game"]
        if header.free[found["match"][0]] in usual.YEARLY_MATCHES:
            found["match"] = header.first(usual.SEASONS) + found["match"]
    best = next((role for role in ("rank", "score", "result") if role in found), None)
    found = {role: at for role, at in found.items() if role == best or role not in _OUTCOMES}
    if best != "rank" or _OUTCOMES & set(named):
        return [found]
    if usual.ERGAST in header.free:
        return [found | {"rank": header.first(["position", usual.ERGAST])}]
    if header.free[found["rank"][0]] not in usual.VAGUE_RANKS:
        return [found]
    return [found | {"rank": at} for one in usual.VAGUE_RANKS if (at := header.first([one]))]


def _by_game(header: _Header, named: Columns) -> list[Columns]:
    # A chess file's "board" is a table's number, so here boards are only ever named by the user.
    shared = header.find({**usual.BY_GAME, "deal": usual.OWN["deal"]})
    players_named = bool({"player1", "player2"} & set(named))
    readings = []
    for sides in usual.SIDES:
        names = (
            [form.format(side) for side in sides]
            for form in usual.NAMES
            if form != "{}" or len(sides[0]) > 1
        )
        scores = [[form.format(side) for side in sides] for form in usual.SCORES]
        scores += map(list, usual.HOME_AND_AWAY_SCORES if sides[0] == "home" else ())
        # Which named player a score belongs to is not for us to guess.
        if not players_named and (players := header.pair(("player1", "player2"), names)):
            found = shared | players | header.pair(("score1", "score2"), scores)
            if "winner" in found or "score1" in found:
                found.pop("result", None)
            readings.append(found)
    if "winner" in shared:
        shared.pop("result", None)
    return readings or ([shared] if players_named or named else [])


def _by_winner(header: _Header, named: Columns) -> list[Columns]:
    found = header.pair(("winner", "loser"), usual.WINNERS_AND_LOSERS)
    if named:
        found = header.find({"winner": ["winner"], "loser": ["loser"]}) | found
    return [found | header.find({"draw": usual.DRAWS, "deal": usual.OWN["deal"]})]
