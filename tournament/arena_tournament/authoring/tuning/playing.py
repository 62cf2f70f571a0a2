"""One round of a tuning: its line-up, what is stored of it, and its results."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from arena_tournament.authoring.compare.tally import half_points
from arena_tournament.authoring.tuning.rounds import OPPONENT, Meeting, TuningRound
from arena_tournament.authoring.tuning.subject import Subject
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.given import Given
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.league import Entry
from arena_tournament.model.match import PlayedMatch, StoredMatch
from arena_tournament.model.plan import Plan, PlanKind
from arena_tournament.model.table import Table, TableInRound
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule.passes import Backlog, Passes
from arena_tournament.schedule.scheduler import InOrder
from arena_tournament.store.packing import unpack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter


class RoundInPlay:
    """A round as a small league. `archives` has the snapshots of the bot and its opponent."""

    def __init__(
        self,
        plan: TuningRound,
        subject: Subject,
        archives: list[Path | None],
        conditions: Conditions,
        league_key: bytes,
    ) -> None:
        self.plan, self._title = plan, subject.title
        #: By name.
        self.entries: dict[str, Entry] = {}
        bots: dict[str, Bot] = {}
        for bot in sorted({bot for meeting in plan.meetings for bot in meeting}):
            name, is_tuned = subject.name_of(bot), bot != OPPONENT
            entry = subject.with_values(plan.bots[bot]) if is_tuned else subject.entries[-1]
            self.entries[name] = entry = replace(entry, name=name, identity="")
            archive = archives[0 if is_tuned else -1]
            bots[name] = bot_of(entry, conditions.game, subject.settings, archive)
        board, batch = replace(subject.board, deals=plan.deals, anchor=None), subject.settings.batch
        self._lineup = Lineup(board, conditions, dict(sorted(bots.items())), [], batch, league_key)
        #: By table, its meeting and the slot of the bot that is scored.
        self._meetings: dict[Table, tuple[Meeting, int]] = {}
        for meeting in plan.meetings:
            scored, other = map(subject.name_of, meeting)
            self._meetings[tuple(sorted((scored, other)))] = meeting, int(scored > other)
        self._plan_tables()
        self._table_ids: Mapping[TableInRound, int] = {}
        self.results: dict[Meeting, list[int]] = {meeting: [0] * 5 for meeting in plan.meetings}
        self.faults = 0

    @property
    def played(self) -> int:
        return 2 * sum(map(sum, self.results.values()))

    @property
    def missing(self) -> int:
        return 2 * self.plan.deals * len(self.plan.meetings) - self.played

    def recall(self, store: StoreWriter, given: Given) -> None:
        """Makes this the round that counts in a folder, and counts what that holds of it."""
        lineup = self._lineup
        with Results(store.folder) as results:
            for name, (version, spec) in lineup.bots.items():
                lineup.bots[name] = Bot(given.numbered(version, spec, results), spec)
            lineup.recall(results)
        self._plan_tables()
        board = replace(lineup.plan, untried=(), tables_asked=None, gauntlet=())
        plan = Plan(self._title, (board,), PlanKind.COMPARISON, given=given.states)
        self._table_ids = store.set_plan(plan, {board.name: lineup.tables})[board.name]
        with Results(store.folder) as results:
            stream = results.matches()
            for pair in zip(stream, stream, strict=True):
                self._count(tuple(sorted(bot.name for bot in pair[0].bots)), pair)

    def scheduler(self, seconds_a_match: float) -> Passes:
        """Schedules what is missing, given how long a bot thinks in a match."""
        lineup = self._lineup
        missing = {key.table: ranges for key, ranges in lineup.missing.items()}
        thinking = dict.fromkeys(lineup.bots, seconds_a_match)

        def block(_: str, table: Table, numbers: range) -> Block:
            return lineup.block(table, numbers, self.plan.round)

        return Passes({lineup.board.name: Backlog(2, self.plan.deals, missing, thinking)}, block)

    def as_trial(self) -> InOrder:
        """Schedules its one table as one block, in which one failed start is enough."""
        (table,) = self._meetings
        block = self._lineup.block(table, range(2 * self.plan.deals), self.plan.round)
        return InOrder([replace(block, starts=1, budget=None)])

    def take(
        self, block: Block, result: BlockResult, store: StoreWriter | None
    ) -> list[PlayedMatch]:
        if store is not None:
            store.add_result(self._table_ids[TableInRound(block.table, block.round)], block, result)
        matches = list(unpack(result.packed))
        for pair in zip(matches[::2], matches[1::2], strict=True):
            self._count(block.table, pair)
        return matches

    def _plan_tables(self) -> None:
        for table in self._meetings:
            self._lineup.plan_table(table, self.plan.round)

    def _count(self, table: Table, pair: Iterable[PlayedMatch | StoredMatch]) -> None:
        (meeting, slot), points = self._meetings[table], 0
        for match in pair:
            points += half_points(match, slot)
            self.faults += len(match.record.faults)
        self.results[meeting][points] += 1
