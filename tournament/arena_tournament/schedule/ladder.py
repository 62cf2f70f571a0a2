"""Chooses the tables that teach a ladder most, and has nothing to play once it is settled.

Each table is for one unsettled version: the one that has had least time, so that new versions go
first and a slow one holds up nobody. Its opponents are mostly its neighbours in strength.
"""

from bisect import bisect
from collections import deque
from collections.abc import Mapping, Sequence
from math import ceil, inf
from random import Random
from typing import Protocol

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.ladder import LADDER
from arena_tournament.model.table import Round
from arena_tournament.schedule.ladder_field import ENOUGH_DUELS, Field, Version
from arena_tournament.schedule.scheduler import NoBlock, Scheduler

#: The share of tables whose opponents are of any strength. With fewer, the scale stretches: a bot
#: that is lucky meets stronger ones, and its intervals cover too seldom.
_FAR_SHARE = 0.15
#: An opponent 50 Elo away is chosen half as often as an equal, and one 200 away 1% as often.
_REACH = 0.6
#: How much more often an opponent is chosen if it has something to learn too.
_UNSETTLED_WEIGHT = 3
#: A last resort. If it was rated while it worked, beating it would pass for strength.
_FAILING_WEIGHT = 1e-15
#: Neighbours are within 70 Elo. A version with few gets less time, since its place is clear.
_NEAR, _LEAST_CROWDING = 0.4, 1 / 3
_FEWEST_MATCHES, _MOST_MATCHES = 4, 64
#: A table adds about this share to a version's matches, so that its next opponents suit it.
_GROWTH = 0.1
#: An upload waits for a worker, so blocks are short.
_BLOCK_SECONDS = 2.0
#: What a match costs beside its bots' thinking. It makes all quick bots alike.
_SECONDS_A_MATCH = 0.02
#: Somebody waits for a newcomer's first rating, so it has more time until that is about ±45.
_NEWCOMER_SHARE, _NEWCOMER_DUELS = 6, ENOUGH_DUELS / 3
_MOST_LOSSES = 3


class LadderBlocks(Protocol):
    """Goes between blocks and the numbers of versions, which are always by slot."""

    def block(self, board: str, table: Sequence[int], numbers: range, round: Round) -> Block: ...

    def table_of(self, block: Block) -> Sequence[int]: ...

    def ranks_of(self, block: Block, result: BlockResult) -> Sequence[Sequence[int]]:
        """Gives for each match the ranks by slot."""

    def faults_of(self, block: Block, result: BlockResult) -> Sequence[int]:
        """Gives by slot the number of matches with a fault."""


class LadderScheduler(Scheduler):
    """Schedules each board's field. Every table has a round of its own, after `last_round`."""

    def __init__(self, fields: Mapping[str, Field], blocks: LadderBlocks, last_round: int) -> None:
        self._fields, self._blocks, self._round = fields, blocks, last_round
        #: Blocks of other series, which go first and teach nothing.
        self.unrated: deque[Block] = deque()
        #: Those of them that will have no result.
        self.lost: deque[Block] = deque()

    def is_settled(self, board: str) -> bool:
        """Says whether the board has nothing in play, and nothing to play until it changes."""
        field = self._fields[board]
        return not _wanting(field) and not any(field.versions[n].in_play for n in field.current)

    def forget_losses(self) -> None:
        """Lets the versions play again whose workers kept failing."""
        for field in self._fields.values():
            for number in field.current:
                field.versions[number].losses = 0

    def next_block(self, workers: int) -> Block | NoBlock:
        if self.unrated:
            return self.unrated.popleft()
        wanting = [
            (_time_had(field.versions[number]) / crowding[number], board, number)
            for board, field in self._fields.items()
            for crowding in [_crowding(field)]
            for number in _wanting(field)
        ]
        if not wanting:
            return NoBlock.NOTHING_YET
        _, board, number = min(wanting)
        field = self._fields[board]
        self._round += 1
        table = fill_table(field, [number], Random(self._round), field.links)
        numbers = range(_deals_for(field, number, table) * field.players)
        for seated in table:
            field.versions[seated].in_play += len(numbers)
        return self._blocks.block(board, table, numbers, Round(LADDER, self._round))

    def take_result(self, block: Block, result: BlockResult) -> None:
        if block.round.series != LADDER:
            return
        faults, matches = self._blocks.faults_of(block, result), len(block.numbers)
        for slot, version in enumerate(self._leave_play(block)):
            stalled = result.stalls.get(block.slots[slot], 0.0)
            version.spend(result.thinking[slot] + stalled, matches)
            version.is_failing = faults[slot] == matches >= _FEWEST_MATCHES
            version.losses = 0
        table, ranks = self._blocks.table_of(block), self._blocks.ranks_of(block, result)
        self._fields[block.conditions.board].take_matches(table, ranks)

    def take_back(self, block: Block) -> bool:
        # No table needs any certain number of deals.
        self._leave_play(block)
        return True

    def take_loss(self, block: Block) -> None:
        if block.round.series != LADDER:
            self.lost.append(block)
            return
        for version in self._leave_play(block):
            version.losses += 1

    def _leave_play(self, block: Block) -> list[Version]:
        field = self._fields[block.conditions.board]
        versions = [field.versions[number] for number in self._blocks.table_of(block)]
        for version in versions:
            version.in_play -= len(block.numbers)
        return versions


def fill_table(
    field: Field, seated: Sequence[int], rng: Random, replaced: Sequence[int] = ()
) -> list[int]:
    """Adds current or `replaced` opponents for the first of those seated. Returns them by slot."""
    # The table goes by each bot's current version, since a bot has one seat at most.
    own, table = seated[0], {number: number for number in seated}
    reach = inf if rng.random() < _FAR_SHARE else _REACH
    weights = _appeals(field, own, (*field.current, *replaced), reach)
    while len(table) < field.players:
        free = [other for other in weights if field.successors.get(other, other) not in table]
        (chosen,) = rng.choices(free, [weights[other] for other in free])
        table[field.successors.get(chosen, chosen)] = chosen
    return [table[bot] for bot in sorted(table, key=field.current.index)]


def _appeals(field: Field, own: int, others: Sequence[int], reach: float) -> dict[int, float]:
    """Says how likely each opponent is to be chosen. None has 0, since a table must be filled."""
    ours, appeals = field.versions[own], dict.fromkeys(others, 1e-30)
    our_cost, most = _SECONDS_A_MATCH + ours.seconds_lately, field.most_from_one
    for other in others:
        theirs = field.versions[other]
        room = 1 - field.evidence_from(own, other) / most if other in ours.met else 1
        if room > 0 and theirs.losses < _MOST_LOSSES:
            # A replaced version is also as near, and as needy, as its successor. Otherwise a few
            # early losses would end its matches, and the largest gains would go unmeasured.
            latest = field.successors.get(other, other)
            gap = min(abs(ours.strength - field.versions[one].strength) for one in (other, latest))
            near = (1 + (gap / reach) ** 2) ** -3
            speed = our_cost / (our_cost + _SECONDS_A_MATCH + theirs.seconds_lately)
            need: float = _UNSETTLED_WEIGHT if latest in field.unsettled else 1
            need *= _FAILING_WEIGHT if theirs.is_failing else 1
            appeals[other] = near * (room + 0.1) * speed * need
    return appeals


def _wanting(field: Field) -> list[int]:
    """Lists the versions that the blocks in play cannot settle."""
    if sum(field.versions[n].losses < _MOST_LOSSES for n in field.current) < field.players:
        return []
    duels_a_match = field.weight * (field.players - 1)
    return [
        number
        for number in field.unsettled
        for version in [field.versions[number]]
        if version.evidence + version.in_play * duels_a_match < ENOUGH_DUELS
        and version.losses < _MOST_LOSSES
    ]


def _crowding(field: Field) -> dict[int, float]:
    """Gives each unsettled version's neighbours, as a share of the most that any of them has."""
    strengths = sorted(field.versions[number].strength for number in field.current)
    near = {
        number: bisect(strengths, strength + _NEAR) - bisect(strengths, strength - _NEAR)
        for number in field.unsettled
        for strength in [field.versions[number].strength]
    }
    most = max(near.values(), default=1)
    return {number: max(count / most, _LEAST_CROWDING) for number, count in near.items()}


def _deals_for(field: Field, number: int, table: Sequence[int]) -> int:
    version = field.versions[number]
    # Large blocks cost less a match, and a small field has few other opponents to offer.
    growth = max(_GROWTH, field.players / len(field.current))
    matches = min(max(_FEWEST_MATCHES, version.matches * growth), _MOST_MATCHES)
    seconds_a_match = sum(field.versions[seated].seconds_lately for seated in table)
    if matches * seconds_a_match > _BLOCK_SECONDS:
        matches = _BLOCK_SECONDS / seconds_a_match
    return ceil(matches / field.players)


def _time_had(version: Version) -> float:
    had = (version.matches + version.in_play) * (_SECONDS_A_MATCH + version.seconds_a_match)
    is_awaited = version.is_newcomer and version.evidence < _NEWCOMER_DUELS
    return had / _NEWCOMER_SHARE if is_awaited else had
