"""A bot's unrated matches against `random`, which show whether it works at all."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena_games.record import Fault
from arena_server.evidence import Evidence, with_evidence
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.withheld import with_withheld_note
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.league import Entry, League, Program, Settings
from arena_tournament.model.match import PlayedMatch
from arena_tournament.model.plan import Withdrawal
from arena_tournament.run.bot_logs import OPPONENT_PREFIX, BotLogs
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule.scheduler import InOrder
from arena_tournament.store.packing import unpack
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify

TRIAL_MATCHES = 4
#: The bot on trial has the first slot of its block.
SLOT = 0


class Breakdown(NamedTuple):
    """The fault that shows that a bot does not work."""

    fault: Fault
    started: bool
    evidence: Evidence


async def play_trials(
    league: League, lineups: Iterable[Lineup], workers: Workers, store: StoreWriter, logs: BotLogs
) -> None:
    """Tries the line-ups' untried bots, and withdraws those that fail."""

    def on_result(block: Block, result: BlockResult) -> None:
        lineup, name = by_board[block.conditions.board], block.bots[SLOT].name
        logs.keep(result, f"[arena] trial on {lineup.board.name}, which is not stored\n")
        if withdrawal := judge_trial(block, result, programs[name]):
            notify(f"{name} is withdrawn from {lineup.board.name}: {withdrawal.reason}")
            lineup.withdraw(withdrawal)
        else:
            lineup.thinking[name] = result.thinking[SLOT] / TRIAL_MATCHES
            store.pass_trial(lineup.conditions, lineup.bots[name].version, lineup.thinking[name])

    programs = {entry.name: entry.program for entry in league.entries}
    by_board = {lineup.board.name: lineup for lineup in lineups}
    blocks = [trial_block(lineup, bot) for lineup in by_board.values() for bot in lineup.untried]
    notify(f"Trying each new bot in {TRIAL_MATCHES} unrated matches.")
    await Driver(InOrder(blocks), workers, on_result).run()


def trial_block(lineup: Lineup, bot: Bot) -> Block:
    conditions = lineup.conditions
    names = [f"{OPPONENT_PREFIX}{number}" for number in range(1, conditions.players)]
    entries = [Entry(name, builtin="random") for name in names]
    opponents = [bot_of(entry, conditions.game, Settings()).spec for entry in entries]
    return Block(
        replace(conditions, paired=False),
        (bot.spec, *opponents),
        lineup.key_of((bot.spec.name,), label="trial"),
        range(TRIAL_MATCHES),
        batch=1,
        starts=1,
        budget=None,
    )


def find_breakdown(
    matches: Sequence[PlayedMatch], slot: int, must_always_start: bool = False
) -> Breakdown | None:
    """Judges a bot by its first matches: it is broken if it faulted in as many as a trial has."""
    faults = [
        Breakdown(fault, diagnosis.started, diagnosis.evidence)
        for match in matches
        if (fault := match.fault_of(slot))
        for diagnosis in [match.diagnoses[fault.seat]]
    ]
    if must_always_start and (unstarted := [one for one in faults if not one.started]):
        return unstarted[0]
    return faults[0] if len(faults) >= TRIAL_MATCHES else None


def judge_trial(
    block: Block, result: BlockResult, program: Program | None = None
) -> Withdrawal | None:
    breakdown = find_breakdown(list(unpack(result.packed)), SLOT)
    if breakdown is None:
        return None
    fault = breakdown.fault
    reason = with_evidence(fault.message, breakdown.evidence)
    if breakdown.started:
        reason = f"faulted in all {TRIAL_MATCHES} trial matches, first by {fault.kind}: {reason}"
    spec = block.bots[SLOT]
    reason = with_withheld_note(program, spec.lend_builtins, reason, fault.log)
    return Withdrawal(spec.name, reason, fault.log)
