"""Plans and schedules a board's stages, a round at a time."""

from collections import defaultdict
from collections.abc import Hashable

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.cup import Cup, StageResults
from arena_tournament.model.stage import Seed
from arena_tournament.model.table import Round, Table, TableInRound
from arena_tournament.run.lineup import Lineup
from arena_tournament.run.seeding import seeding_of
from arena_tournament.schedule.in_turn import InTurn
from arena_tournament.schedule.passes import Backlog, Passes
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.schedule.warmth import Warmth
from arena_tournament.store.reader import Results
from arena_tournament.store.stage_results import ranked_block, read_stage_results


def coming_cup(lineup: Lineup, results: Results | None) -> Cup:
    """Gives the state in which a run of this line-up would find the stages."""
    return _cup(lineup, *_recall(lineup, results))


def _recall(lineup: Lineup, results: Results | None) -> tuple[tuple[Seed, ...], StageResults]:
    seeding = seeding_of(lineup, results)
    return seeding, read_stage_results(results, lineup.conditions, seeding) if results else {}


def _cup(lineup: Lineup, seeding: tuple[Seed, ...], played: StageResults) -> Cup:
    return cup_of(lineup.board.stages, lineup.board.players, seeding, played)


class StageRounds(Scheduler):
    """Plays the tables that the stages have come to, and then has them paired further."""

    def __init__(self, lineup: Lineup, results: Results | None) -> None:
        self._lineup, self._thinking = lineup, dict(lineup.thinking)
        self._seeding, self._played = _recall(lineup, results)
        self._plan()

    def next_block(self, workers: int) -> Block | NoBlock:
        return self._round.next_block(workers)

    def take_warmth(self, warmth: Warmth) -> None:
        self._round.take_warmth(warmth)

    def workers_wanted(self) -> int | None:
        return self._round.workers_wanted()

    def take_result(self, block: Block, result: BlockResult) -> None:
        self._round.take_result(block, result)
        ranked = ranked_block(block.slots, result.packed.ids, result.packed.seats)
        key = TableInRound(block.table, block.round)
        self._played.setdefault(key, {})[block.numbers.start] = ranked
        for name, seconds in zip(block.slots, result.thinking, strict=True):
            self._thinking[name] = seconds / len(block.numbers)
        self._unplayed -= len(block.numbers)
        if not self._unplayed:
            self._plan()

    def take_back(self, block: Block) -> bool:
        return self._round.take_back(block)

    def take_loss(self, block: Block) -> None:
        # The round then finishes without being complete, and the next run goes on with it.
        self._round.take_loss(block)

    def _plan(self) -> None:
        lineup = self._lineup
        lineup.cup = cup = _cup(lineup, self._seeding, self._played)
        missing: defaultdict[Round, dict[Table, list[range]]] = defaultdict(dict)
        for key in cup.tables:
            if key not in lineup.tables and (ranges := lineup.plan_table(*key)):
                missing[key.round][key.table] = ranges
        self._unplayed = sum(table.wanted - table.played for table in cup.tables.values())
        passes: dict[Hashable, Scheduler] = {
            round: self._passes(round, tables) for round, tables in missing.items()
        }
        self._round = InTurn(passes, lambda block: block.round)

    def _passes(self, round: Round, missing: dict[Table, list[range]]) -> Passes:
        lineup = self._lineup
        backlog = Backlog(lineup.board.players, lineup.deals_in(round), missing, self._thinking)
        return Passes(
            {lineup.board.name: backlog},
            lambda board, table, numbers: lineup.block(table, numbers, round),
        )
