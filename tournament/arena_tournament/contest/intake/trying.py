"""A submission's trial: the league's own, on each board that its bot plays."""

from typing import NamedTuple

from arena_server.causes import Cause
from arena_tournament.building.requirements import REQUIREMENTS_FILE
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.workers import Workers
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.hosting.bots import conditions_of
from arena_tournament.launch.machine import MachineError
from arena_tournament.league.bot_file import plays
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.league import Board, Entry, League
from arena_tournament.run import trials
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule.scheduler import InOrder
from arena_tournament.store.packing import unpack


class Trial(NamedTuple):
    conditions: str
    #: Of thinking, in a match.
    seconds: float
    log: str
    failure: str | None


def boards_of(league: League, entry: Entry) -> list[Board]:
    boards = [board for board in league.boards if plays(entry, board.game)]
    if not boards:
        games = ", ".join(dict.fromkeys(board.game for board in league.boards))
        raise RejectionError(
            f"its bot.yaml lists only {', '.join(entry.games)}, but this contest is of {games}"
        )
    return boards


async def try_bot(league: League, board: Board, entry: Entry, bot: Bot, workers: Workers) -> Trial:
    conditions = conditions_of(board, league.settings, league.seed)
    # The league's key is not needed: these deals are never stored or rated.
    lineup = Lineup(board, conditions, {entry.name: bot}, [], 1, b"trial")
    played: list[tuple[Block, BlockResult]] = []
    blocks = InOrder([trials.trial_block(lineup, bot)])
    await Driver(blocks, workers, lambda block, result: played.append((block, result))).run()
    if not played:
        raise MachineError("no worker could play its trial")
    ((block, result),) = played
    failure = None
    if withdrawal := trials.judge_trial(block, result, entry.program):
        failure = withdrawal.reason
        if withdrawal.log:
            failure += "\n" + withdrawal.log
        if _lacks_a_module(result):
            failure += f"\nHand that module in too, or list its package in a {REQUIREMENTS_FILE}."
        if len({other.game for other in boards_of(league, entry)}) > 1:
            failure = f"at {board.game} (`games` in bot.yaml can leave a game out): {failure}"
    seconds = result.thinking[trials.SLOT] / trials.TRIAL_MATCHES
    return Trial(conditions.identity, seconds, result.logs.get(entry.name, ""), failure)


def _lacks_a_module(result: BlockResult) -> bool:
    return any(
        match.diagnoses[fault.seat].cause is Cause.MODULE_MISSING
        for match in unpack(result.packed)
        if (fault := match.fault_of(trials.SLOT))
    )
