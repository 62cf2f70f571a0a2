"""A contest's ladder as data: each version's rating and gain, and each bot's place and history."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from arena_tournament.model.ladder import PROVISIONAL_ERROR, SETTLING_DUELS, LadderState
from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.version import BotVersion
from arena_tournament.ratings.elo import Rating
from arena_tournament.reporting.ladder_fit import LadderFit, fit_ladder
from arena_tournament.store.ladder_deals import LadderDeals
from arena_tournament.store.reader import Results

_MOVEMENT_SPAN = timedelta(days=1)


@dataclass(frozen=True)
class Gain:
    """By how much a version leads the one that it replaced."""

    over: BotVersion
    elo: float
    #: The ends of the 95% interval. Each is None where the results set no limit.
    lower: float | None
    upper: float | None

    @property
    def verdict(self) -> Literal["stronger", "weaker", "unclear"]:
        if self.lower is not None and self.lower > 0:
            return "stronger"
        return "weaker" if self.upper is not None and self.upper < 0 else "unclear"


@dataclass(frozen=True)
class RatedVersion:
    version: BotVersion
    current: bool
    matches: int
    #: Sole first places.
    wins: int
    faults: int
    seconds_a_move: float | None
    #: None until it has finished a match. These five are as a `Standing` has them.
    elo: float | None = None
    error: float | None = None
    lower: float | None = None
    upper: float | None = None
    pool: int | None = None
    provisional: bool = True
    #: None for a bot's first rated version, and while no chain of matches joins the two.
    gain: Gain | None = None

    @property
    def snapshot(self) -> str:
        """What its `Submission.snapshot` is."""
        return self.version.version.partition("#")[0]


class Period(NamedTuple):
    """A time in which one version played for its bot. It lasts until the next begins."""

    #: In ISO 8601.
    since: str
    #: As it is rated today, with all that has been learned since.
    rating: RatedVersion


@dataclass(frozen=True)
class LadderRow:
    """A bot that plays, with its current version."""

    rating: RatedVersion
    #: From 1, within its pool. None until it has finished a match.
    place: int | None = None
    #: Over the last day of play; for a bot that is newer, since its first rated version.
    places_gained: int = 0
    elo_gained: float = 0.0
    #: Whether it entered within that day.
    is_new: bool = True

    @property
    def bot(self) -> str:
        return self.rating.version.name

    @property
    def identity(self) -> str:
        return self.rating.version.identity

    @property
    def house(self) -> bool:
        """Whether it is a bot of the league file, and no team's."""
        return self.identity == self.bot


@dataclass(frozen=True)
class LadderBoard:
    #: It has the conditions, the anchor and the withdrawn bots.
    plan: BoardPlan
    state: LadderState
    #: The rated matches of all versions.
    matches: int
    #: When the latest was stored, in ISO 8601.
    last_played: str | None
    #: Pool by pool, best first, and then those without a match.
    rows: tuple[LadderRow, ...]
    #: By identity, also for bots that play no more: their versions, oldest first.
    versions: dict[str, tuple[RatedVersion, ...]]
    #: By identity, oldest first. Versions that never finished a match are left out.
    history: dict[str, tuple[Period, ...]]

    @property
    def name(self) -> str:
        return self.plan.name


class LadderReader:
    """Reads a folder's ladder again and again, and each stored match only once. For one thread."""

    def __init__(self) -> None:
        self._deals: dict[str, LadderDeals] = {}

    def read(self, results: Results) -> tuple[LadderBoard, ...]:
        """Gives the ladder's boards, also after the final. There are none without a ladder."""
        boards = results.ladder_plan.boards if results.ladder_plan else ()
        self._deals = {
            identity: self._deals.get(identity) or LadderDeals(board.conditions)
            for board in boards
            for identity in [board.conditions.identity]
        }
        return tuple(
            ladder_board(board, deals, fit_ladder(results, board, deals))
            for board, deals in zip(boards, self._deals.values(), strict=True)
        )


def ladder_ratings(results: Results, board: str) -> dict[str, float]:
    """Gives by identity the Elo of each bot that plays on the board's ladder, if it has one.

    A version that came too late for any match has the rating of the one before it.
    """
    for plan in results.ladder_plan.boards if results.ladder_plan else ():
        if plan.name == board:
            deals = LadderDeals(plan.conditions)
            history = ladder_board(plan, deals, fit_ladder(results, plan, deals)).history
            return {
                entrant.identity: elo
                for entrant in plan.entrants
                for period in history[entrant.identity][-1:]
                if (elo := period.rating.elo) is not None
            }
    return {}


def ladder_board(plan: BoardPlan, deals: LadderDeals, fit: LadderFit) -> LadderBoard:
    assert plan.ladder is not None
    rated = _rated_versions(plan, deals, fit)
    versions: defaultdict[str, dict[int, RatedVersion]] = defaultdict(dict)
    periods: defaultdict[str, list[Period]] = defaultdict(list)
    for key, since in plan.ladder.entrances:
        identity = rated[key].version.identity
        versions[identity][key] = rated[key]
        if rated[key].matches:
            periods[identity].append(Period(since, rated[key]))
    history = {identity: tuple(periods[identity]) for identity in versions}
    last_played = deals.latest.ended if deals.latest else None
    moments = [last_played, *(since for _, since in plan.ladder.entrances[-1:])]
    current = [version for version in rated.values() if version.current]
    return LadderBoard(
        plan,
        plan.ladder.state,
        sum(version.matches for version in rated.values()) // plan.conditions.players,
        last_played,
        _rows(current, history, max(filter(None, moments), default=None)),
        {identity: tuple(own.values()) for identity, own in versions.items()},
        history,
    )


def _rated_versions(plan: BoardPlan, deals: LadderDeals, fit: LadderFit) -> dict[int, RatedVersion]:
    """Rates each version, by the store's number for it."""
    assert plan.ladder is not None
    keys = list(fit.versions)
    ratings = {keys[rating.bot]: rating for rating in fit.ratings.ranked}
    duels_a_match = (plan.conditions.players - 1) * fit.matches.weight
    rated = {}
    for number, (key, version) in enumerate(fit.versions.items()):
        matches, wins, faults, decisions, seconds = deals.totals_of(key)
        counts = int(matches), int(wins), int(faults), seconds / decisions if decisions else None
        rated[key] = RatedVersion(version, number < len(plan.entrants), *counts)
        if rating := ratings.get(key):
            lower, upper = fit.ratings.interval(number)
            is_sure = rating.error is not None and rating.error <= PROVISIONAL_ERROR
            # A sweep, or a far anchor, keeps an interval wide however long the ladder plays.
            provisional = not is_sure and matches * duels_a_match < SETTLING_DUELS
            rated[key] = replace(
                rated[key],
                elo=rating.elo,
                error=rating.error,
                lower=lower,
                upper=upper,
                pool=rating.pool,
                provisional=provisional,
            )
    latest: dict[str, int] = {}
    replaced: dict[int, int] = {}
    for key, _ in plan.ladder.entrances:
        if key in ratings:
            if (before := latest.get(identity := fit.versions[key].identity, key)) != key:
                replaced[key] = before
            latest[identity] = key
    for key, before in replaced.items():
        gain = _gain(fit, ratings[key], ratings[before], fit.versions[before])
        rated[key] = replace(rated[key], gain=gain)
    return rated


def _gain(fit: LadderFit, new: Rating, old: Rating, over: BotVersion) -> Gain | None:
    if new.pool != old.pool:
        return None
    return Gain(over, new.elo - old.elo, *fit.ratings.gap_interval(new.bot, old.bot))


def _rows(
    current: Sequence[RatedVersion], history: Mapping[str, Sequence[Period]], now: str | None
) -> tuple[LadderRow, ...]:
    if now is None:
        return ()
    then = datetime.fromisoformat(now) - _MOVEMENT_SPAN
    today = {one.version.identity: one for one in current if one.matches}
    earlier, new = {}, set()
    for identity, version in today.items():
        periods = history[identity]
        begun = [period for period in periods if datetime.fromisoformat(period.since) <= then]
        old = (begun[-1] if begun else periods[0]).rating
        earlier[identity] = old if old.pool == version.pool else version
        if not begun:
            new.add(identity)
    places, earlier_places = _places(today), _places(earlier)
    rows = [
        LadderRow(
            today[identity],
            place,
            earlier_places[identity] - place,
            (today[identity].elo or 0) - (earlier[identity].elo or 0),
            identity in new,
        )
        for identity, place in places.items()
    ]
    return (*rows, *(LadderRow(one) for one in current if not one.matches))


def _places(versions: Mapping[str, RatedVersion]) -> dict[str, int]:
    """Places rated versions within their pools, best first. Equal ratings share a place."""
    ranked = sorted(
        (one.pool, -round(one.elo or 0, 6), one.version.name, identity)
        for identity, one in versions.items()
    )
    places: dict[str, int] = {}
    pool_starts: dict[int | None, int] = {}
    first_equals: dict[object, int] = {}
    for row, (pool, elo, _, identity) in enumerate(ranked):
        start = pool_starts.setdefault(pool, row)
        places[identity] = first_equals.setdefault((pool, elo), row) - start + 1
    return places
